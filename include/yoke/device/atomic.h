// More atomics. Each returns the value that it found.
#ifndef YOKE_ATOMIC_H
#define YOKE_ATOMIC_H

#include <yoke/device/instructions.h>

DEVICE_FN float local_atomic_add_float(volatile LOCAL float* p, float value) {
#ifdef YOKE_ADD_LOCAL_FLOAT
    return YOKE_ADD_LOCAL_FLOAT(p, value);
#else
    volatile LOCAL uint* const bits = (volatile LOCAL uint*)p;
    uint seen = atomic_or(bits, 0u);
    uint expected;
    do {
        expected = seen;
        seen = atomic_cmpxchg(bits, expected, as_uint(as_float(expected) + value));
    } while (seen != expected);
    return as_float(seen);
#endif
}

// Floats that are not negative sort as signed integers do, and the others as unsigned ones do backwards.
// A `value` that is NaN changes nothing. The one in memory must not be NaN.
#define YOKE_ATOMIC_EXTREME(name, SPACE, if_positive, if_negative)                           \
    DEVICE_FN float name(volatile SPACE float* p, float value) {                             \
        if (value != value) return as_float(atomic_or((volatile SPACE uint*)p, 0u));         \
        if (as_int(value) < 0) return as_float(if_negative((volatile SPACE uint*)p, as_uint(value))); \
        return as_float(if_positive((volatile SPACE int*)p, as_int(value)));                 \
    }
YOKE_ATOMIC_EXTREME(atomic_min_float, GLOBAL, atomic_min, atomic_max)
YOKE_ATOMIC_EXTREME(atomic_max_float, GLOBAL, atomic_max, atomic_min)
YOKE_ATOMIC_EXTREME(local_atomic_min_float, LOCAL, atomic_min, atomic_max)
YOKE_ATOMIC_EXTREME(local_atomic_max_float, LOCAL, atomic_max, atomic_min)

// On a `long` or a `ulong`, in global or local memory.
#ifdef YOKE_ATOMICS64
#define atomic_add_64(p, value) YOKE_ATOMIC_64(_add, p, value)
#define atomic_sub_64(p, value) YOKE_ATOMIC_64(_sub, p, value)
#define atomic_min_64(p, value) YOKE_ATOMIC_64(_min, p, value)
#define atomic_max_64(p, value) YOKE_ATOMIC_64(_max, p, value)
#define atomic_and_64(p, value) YOKE_ATOMIC_64(_and, p, value)
#define atomic_or_64(p, value) YOKE_ATOMIC_64(_or, p, value)
#define atomic_xor_64(p, value) YOKE_ATOMIC_64(_xor, p, value)
#define atomic_xchg_64(p, value) YOKE_ATOMIC_64(_xchg, p, value)
#define atomic_cmpxchg_64(p, expected, value) YOKE_ATOMIC_64(_cmpxchg, p, expected, value)
#endif

#endif
