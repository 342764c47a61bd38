// Combines one value from each work-item of a team, which is a run of work-items along x of a work-group.
//
// DEFINE_WORK_GROUP_REDUCE(name, T, combine) defines
//
//     T name(T value, uint team, LOCAL T* scratch)
//
// which every work-item of the group calls, and which gives each its team's result, the same on every run.
// `combine(a, b)` is associative and commutative. `team` is a power of two that divides the group's size. Unless it is
// 1, that size is a multiple of SUB_GROUP_SIZE. `scratch` has REDUCE_SCRATCH(group size) elements, and is free again on
// return.
#ifndef YOKE_REDUCE_H
#define YOKE_REDUCE_H

#define REDUCE_SCRATCH(group_size) (((group_size) + SUB_GROUP_SIZE - 1) / SUB_GROUP_SIZE)

// Defines `T name(T value, uint operand)`, which is one of the dialect's shuffles for a value of any type.
#define YOKE_DEFINE_SHUFFLE(name, T, shuffle)                                                             \
    DEVICE_FN T name(T value, uint operand) {                                                             \
        union {                                                                                           \
            uint words[(sizeof(T) + 3) / 4];                                                              \
            T value;                                                                                      \
        } other = {{0}};                                                                                  \
        other.value = value;                                                                              \
        UNROLL                                                                                            \
        for (uint i = 0; i < (sizeof(T) + 3) / 4; ++i) other.words[i] = shuffle(other.words[i], operand); \
        return other.value;                                                                               \
    }

#define DEFINE_WORK_GROUP_REDUCE(name, T, combine)                                                     \
    YOKE_DEFINE_SHUFFLE(yoke_##name##_xor, T, sub_group_shuffle_xor)                                   \
    DEVICE_FN T name##_lanes(T value, uint lanes) {                                                    \
        UNROLL                                                                                         \
        for (uint distance = 1; distance < SUB_GROUP_SIZE; distance *= 2) {                            \
            if (distance >= lanes) break;                                                              \
            const T other = yoke_##name##_xor(value, distance);                                        \
            value = combine(value, other);                                                             \
        }                                                                                              \
        return value;                                                                                  \
    }                                                                                                  \
                                                                                                       \
    DEVICE_FN T name(T value, uint team, LOCAL T* scratch) {                                           \
        value = name##_lanes(value, team);                                                             \
        if (team <= SUB_GROUP_SIZE) return value;                                                      \
        const uint member = (uint)get_local_id(0) % team;                                              \
        uint count = team / SUB_GROUP_SIZE;                                                            \
        LOCAL T* parts = scratch + (uint)get_local_id(0) / team * count;                               \
        if (member % SUB_GROUP_SIZE == 0) parts[member / SUB_GROUP_SIZE] = value;                      \
        BARRIER();                                                                                     \
        for (; count > SUB_GROUP_SIZE; count /= 2) {                                                   \
            if (member < count / 2) parts[member] = combine(parts[member], parts[member + count / 2]); \
            BARRIER();                                                                                 \
        }                                                                                              \
        value = name##_lanes(parts[member % count], count);                                            \
        BARRIER();                                                                                     \
        return value;                                                                                  \
    }

#endif
