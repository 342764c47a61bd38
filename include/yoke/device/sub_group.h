// Votes, reductions and scans within a sub-group, of any SUB_GROUP_SIZE. All its work-items must reach each call.
//
// A value is promoted as in C, and is then an integer or a real of 32 or 64 bits. Integers wrap round. Reals are added in an
// order that depends only on SUB_GROUP_SIZE, and their minimum and maximum leave out NaN.
#ifndef YOKE_SUB_GROUP_H
#define YOKE_SUB_GROUP_H

#include <yoke/device/instructions.h>

#define YOKE_REDUCE_BY_SHUFFLES(name, T, combine)                          \
    YOKE_OVERLOAD T yoke_reduce##name(T a) {                               \
        UNROLL                                                             \
        for (uint distance = SUB_GROUP_SIZE / 2; distance != 0; distance /= 2) { \
            const T b = sub_group_shuffle_xor(a, distance);                \
            a = combine;                                                   \
        }                                                                  \
        return a;                                                          \
    }

#ifdef YOKE_REDUCE_32
#define YOKE_REDUCE_NARROW(name, T, combine) \
    YOKE_OVERLOAD T yoke_reduce##name(T a) { return YOKE_REDUCE_32(name, T, a); }
#else
#define YOKE_REDUCE_NARROW YOKE_REDUCE_BY_SHUFFLES
#endif

#define YOKE_COLLECTIVE(REDUCE, name, T, combine, identity)            \
    REDUCE(name, T, combine)                                           \
    YOKE_OVERLOAD T yoke_inclusive##name(T b) {                        \
        UNROLL                                                         \
        for (uint distance = 1; distance != SUB_GROUP_SIZE; distance *= 2) { \
            const T a = sub_group_shuffle_up(b, distance);             \
            if (get_sub_group_local_id() >= distance) b = combine;     \
        }                                                              \
        return b;                                                      \
    }                                                                  \
    YOKE_OVERLOAD T yoke_exclusive##name(T value) {                    \
        const T through = yoke_inclusive##name(value);                 \
        const T before = sub_group_shuffle_up(through, 1u);            \
        return get_sub_group_local_id() == 0 ? (T)(identity) : before; \
    }

// `Sum` is a type in which addition cannot overflow.
#define YOKE_COLLECTIVES(REDUCE, T, Sum, least, greatest)      \
    YOKE_COLLECTIVE(REDUCE, _add, T, (T)((Sum)a + (Sum)b), 0)  \
    YOKE_COLLECTIVE(REDUCE, _min, T, min(a, b), greatest)      \
    YOKE_COLLECTIVE(REDUCE, _max, T, max(a, b), least)
YOKE_COLLECTIVES(YOKE_REDUCE_NARROW, int, uint, INT_MIN, INT_MAX)
YOKE_COLLECTIVES(YOKE_REDUCE_NARROW, uint, uint, 0, UINT_MAX)
YOKE_COLLECTIVES(YOKE_REDUCE_BY_SHUFFLES, long, ulong, LONG_MIN, LONG_MAX)
YOKE_COLLECTIVES(YOKE_REDUCE_BY_SHUFFLES, ulong, ulong, 0, ULONG_MAX)
YOKE_IF_LONG_LONG(YOKE_COLLECTIVES(YOKE_REDUCE_BY_SHUFFLES, long long, ulong, LONG_MIN, LONG_MAX)
                  YOKE_COLLECTIVES(YOKE_REDUCE_BY_SHUFFLES, unsigned long long, ulong, 0, ULONG_MAX))
YOKE_COLLECTIVES(YOKE_REDUCE_BY_SHUFFLES, float, float, -INFINITY, INFINITY)
#ifdef YOKE_FLOAT64
YOKE_COLLECTIVES(YOKE_REDUCE_BY_SHUFFLES, double, double, -INFINITY, INFINITY)
#endif

DEVICE_FN ulong yoke_ballot(int predicate) {
#ifdef YOKE_BALLOT
    return YOKE_BALLOT(predicate);
#else
    const ulong own = (ulong)predicate << get_sub_group_local_id();
    return SUB_GROUP_SIZE > 32 ? yoke_reduce_add(own) : yoke_reduce_add((uint)own);
#endif
}

// A driver may have these names.
#undef sub_group_ballot
#undef sub_group_any
#undef sub_group_all
#undef sub_group_broadcast
#undef sub_group_reduce_add
#undef sub_group_reduce_min
#undef sub_group_reduce_max
#undef sub_group_scan_inclusive_add
#undef sub_group_scan_inclusive_min
#undef sub_group_scan_inclusive_max
#undef sub_group_scan_exclusive_add
#undef sub_group_scan_exclusive_min
#undef sub_group_scan_exclusive_max

// A `ulong` with a bit for each work-item, from the lowest up.
#define sub_group_ballot(predicate) yoke_ballot((predicate) ? 1 : 0)
#define sub_group_any(predicate) ((int)(sub_group_ballot(predicate) != 0))
#define sub_group_all(predicate) ((int)(sub_group_ballot(!(predicate)) == 0))
#define sub_group_broadcast(value, lane) sub_group_shuffle(value, lane)
#define sub_group_reduce_add(value) yoke_reduce_add(value)
#define sub_group_reduce_min(value) yoke_reduce_min(value)
#define sub_group_reduce_max(value) yoke_reduce_max(value)
#define sub_group_scan_inclusive_add(value) yoke_inclusive_add(value)
#define sub_group_scan_inclusive_min(value) yoke_inclusive_min(value)
#define sub_group_scan_inclusive_max(value) yoke_inclusive_max(value)
// The first work-item gets 0, or the type's greatest or least value.
#define sub_group_scan_exclusive_add(value) yoke_exclusive_add(value)
#define sub_group_scan_exclusive_min(value) yoke_exclusive_min(value)
#define sub_group_scan_exclusive_max(value) yoke_exclusive_max(value)

#endif
