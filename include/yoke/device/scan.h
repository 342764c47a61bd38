// Running totals over a team, which is a run of work-items along x of a work-group.
//
// DEFINE_WORK_GROUP_SCAN(name, T, combine, identity) defines
//
//     T name(T value, uint team, LOCAL T* scratch, T* total)
//
// which every work-item of the group calls. It returns the combination of the values of the team's earlier members, and
// sets `total` to that of them all, the same on every run. `combine(earlier, later)` is associative, and `identity`
// changes nothing. `team` and `scratch` are as in reduce.h, with SCAN_SCRATCH(group size) elements.
//
// `name_lanes(value, team, total)` does the same with no scratch, for a team of at most SUB_GROUP_SIZE.
#ifndef YOKE_SCAN_H
#define YOKE_SCAN_H

#include <yoke/device/reduce.h>

#define SCAN_SCRATCH(group_size) REDUCE_SCRATCH(group_size)

#define DEFINE_WORK_GROUP_SCAN(name, T, combine, identity)                                                   \
    YOKE_DEFINE_SHUFFLE(yoke_##name##_from, T, sub_group_shuffle)                                            \
    YOKE_DEFINE_SHUFFLE(yoke_##name##_up, T, sub_group_shuffle_up)                                           \
    DEVICE_FN T name##_lanes(T value, uint team, T* total) {                                                 \
        *total = value;                                                                                      \
        if (team == 1) return identity;                                                                      \
        const uint member = (uint)get_local_id(0) % team;                                                    \
        UNROLL                                                                                               \
        for (uint distance = 1; distance < SUB_GROUP_SIZE; distance *= 2) {                                  \
            if (distance >= team) break;                                                                     \
            const T earlier = yoke_##name##_up(value, distance);                                             \
            if (member >= distance) value = combine(earlier, value);                                         \
        }                                                                                                    \
        *total = yoke_##name##_from(value, get_sub_group_local_id() | (team - 1));                           \
        T before = yoke_##name##_up(value, 1);                                                               \
        if (member == 0) before = identity;                                                                  \
        return before;                                                                                       \
    }                                                                                                        \
                                                                                                             \
    DEVICE_FN T name(T value, uint team, LOCAL T* scratch, T* total) {                                       \
        const T in_sub_group = name##_lanes(value, team < SUB_GROUP_SIZE ? team : SUB_GROUP_SIZE, total);    \
        if (team <= SUB_GROUP_SIZE) return in_sub_group;                                                     \
        const uint member = (uint)get_local_id(0) % team, part = member / SUB_GROUP_SIZE;                    \
        const uint count = team / SUB_GROUP_SIZE;                                                            \
        LOCAL T* parts = scratch + (uint)get_local_id(0) / team * count;                                     \
        if (member % SUB_GROUP_SIZE == 0) parts[part] = *total;                                              \
        BARRIER();                                                                                           \
        T before = identity;                                                                                 \
        if (count <= SUB_GROUP_SIZE) {                                                                       \
            before = yoke_##name##_from(name##_lanes(parts[member % count], count, total), part);            \
        } else {                                                                                             \
            for (uint i = 1; i < (member == 0 ? count : 0); ++i) parts[i] = combine(parts[i - 1], parts[i]); \
            BARRIER();                                                                                       \
            if (part != 0) before = parts[part - 1];                                                         \
            *total = parts[count - 1];                                                                       \
        }                                                                                                    \
        BARRIER();                                                                                           \
        return combine(before, in_sub_group);                                                                \
    }

#endif
