// Sorts the values that a team holds in its registers, by a bitonic network. A team is as in reduce.h.
//
// DEFINE_WORK_GROUP_SORT(name, T, precedes, items) defines
//
//     void name(T values[items], uint team, LOCAL T* scratch)
//
// which every work-item of the group calls. Member `m` is left with the values of rank `m * items` onwards. `items` is
// a power of two up to 64. `precedes(a, b)` is a strict weak order, and ties come out in no set order. `scratch` has
// SORT_SCRATCH(group size, items) elements, and is free again on return. A team within a sub-group may pass 0.
#ifndef YOKE_SORT_H
#define YOKE_SORT_H

#include <yoke/device/reduce.h>

#define SORT_SCRATCH(group_size, items) ((group_size) * (items))

// A step orders each value with the one whose rank differs in the bits of `mask`, of which `top` is the highest.
// The loops within a work-item count levels, and not sizes, so that every compiler unrolls them.
#define DEFINE_WORK_GROUP_SORT(name, T, precedes, items)                                                               \
    YOKE_DEFINE_SHUFFLE(yoke_##name##_xor, T, sub_group_shuffle_xor)                                                   \
    DEVICE_FN void yoke_##name##_step(T* values, uint mask, uint top) {                                                \
        UNROLL                                                                                                         \
        for (uint i = 0; i < (items); ++i) {                                                                           \
            if ((i & top) != 0) continue;                                                                              \
            const T low = values[i], high = values[(i ^ mask) % (items)];                                              \
            values[i] = precedes(high, low) ? high : low;                                                              \
            values[(i ^ mask) % (items)] = precedes(high, low) ? low : high;                                           \
        }                                                                                                              \
    }                                                                                                                  \
                                                                                                                       \
    /* Sorts each run of `length` values that rises and then falls. */                                                 \
    DEVICE_FN void yoke_##name##_merge(T* values, uint length) {                                                       \
        UNROLL                                                                                                         \
        for (uint level = 0; level < 6; ++level) {                                                                     \
            if (32u >> level < length) yoke_##name##_step(values, 32u >> level, 32u >> level);                         \
        }                                                                                                              \
    }                                                                                                                  \
                                                                                                                       \
    /* A step between members. `flip` is the part of its mask that is within them. */                                  \
    DEVICE_FN void yoke_##name##_trade(T* values, uint team, LOCAL T* scratch, uint mask, uint top, uint flip) {       \
        const uint id = get_local_id(0), size = get_local_size(0);                                                     \
        T others[items];                                                                                               \
        if (SUB_GROUP_SIZE > 1 && (team <= SUB_GROUP_SIZE || mask < SUB_GROUP_SIZE)) {                                 \
            UNROLL                                                                                                     \
            for (uint i = 0; i < (items); ++i) others[i] = yoke_##name##_xor(values[i ^ flip], mask);                  \
        } else {                                                                                                       \
            UNROLL                                                                                                     \
            for (uint i = 0; i < (items); ++i) scratch[i * size + id] = values[i ^ flip];                              \
            BARRIER();                                                                                                 \
            UNROLL                                                                                                     \
            for (uint i = 0; i < (items); ++i) others[i] = scratch[i * size + (id ^ mask)];                            \
            BARRIER();                                                                                                 \
        }                                                                                                              \
        UNROLL                                                                                                         \
        for (uint i = 0; i < (items); ++i) {                                                                           \
            const T later = precedes(values[i], others[i]) ? others[i] : values[i];                                    \
            const T earlier = precedes(others[i], values[i]) ? others[i] : values[i];                                  \
            values[i] = (id & top) != 0 ? later : earlier;                                                             \
        }                                                                                                              \
    }                                                                                                                  \
                                                                                                                       \
    DEVICE_FN void name(T* values, uint team, LOCAL T* scratch) {                                                      \
        UNROLL                                                                                                         \
        for (uint level = 0; level < 6; ++level) {                                                                     \
            if (1u << level >= (items)) continue;                                                                      \
            yoke_##name##_step(values, (2u << level) - 1, 1u << level);                                                \
            yoke_##name##_merge(values, 1u << level);                                                                  \
        }                                                                                                              \
        for (uint top = 1; top < team; top *= 2) {                                                                     \
            yoke_##name##_trade(values, team, scratch, 2 * top - 1, top, (items) - 1);                                 \
            for (uint mask = top / 2; mask != 0; mask /= 2) yoke_##name##_trade(values, team, scratch, mask, mask, 0); \
            yoke_##name##_merge(values, items);                                                                        \
        }                                                                                                              \
    }

#endif
