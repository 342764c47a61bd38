// float16 as a type for storage, on any device. Arithmetic is done in float.
//
//     KERNEL void scale(GLOBAL float16_t* x) { x[0] = to_float16(2 * from_float16(x[0])); }
#ifndef YOKE_FLOAT16_H
#define YOKE_FLOAT16_H

#include <yoke/device/instructions.h>

// The launch's checks know this name.
typedef struct yoke_half {
    ushort yoke_bits;
} yoke_half;
#define float16_t yoke_half

DEVICE_FN float yoke_half_value(ushort yoke_bits) {
#ifdef YOKE_HALF_VALUE
    return YOKE_HALF_VALUE(yoke_bits);
#else
    const uint yoke_size = yoke_bits & 0x7fffu;
    const uint yoke_normal = (yoke_size << 13) + (yoke_size >= 0x7c00u ? 0x70000000u : 0x38000000u);
    const uint yoke_subnormal = as_uint((float)yoke_size * 5.9604644775390625e-8f);
    return as_float((yoke_size < 0x400u ? yoke_subnormal : yoke_normal) | (yoke_bits & 0x8000u) << 16);
#endif
}

DEVICE_FN ushort yoke_half_bits(float yoke_value) {
#ifdef YOKE_HALF_BITS
    return YOKE_HALF_BITS(yoke_value);
#else
    const uint yoke_size = as_uint(yoke_value) & 0x7fffffffu;
    const uint yoke_normal = (yoke_size - 0x38000000u + 0xfffu + (yoke_size >> 13 & 1u)) >> 13;
    // Beside 0.5, a float's last place is that of a subnormal float16, so the addition does the rounding.
    const uint yoke_subnormal = as_uint(as_float(yoke_size) + 0.5f) - 0x3f000000u;
    const uint yoke_finite = yoke_size < 0x38800000u ? yoke_subnormal : min(yoke_normal, 0x7c00u);
    return (ushort)((yoke_size > 0x7f800000u ? 0x7e00u : yoke_finite) | (as_uint(yoke_value) >> 16 & 0x8000u));
#endif
}

DEVICE_FN float from_float16(float16_t yoke_stored) { return yoke_half_value(yoke_stored.yoke_bits); }

// Rounds to the nearest, and a tie to even.
DEVICE_FN float16_t to_float16(float yoke_value) {
    const float16_t yoke_stored = {yoke_half_bits(yoke_value)};
    return yoke_stored;
}

#endif
