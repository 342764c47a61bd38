// The generator behind yoke::RandomStream: Philox 4x64-10, of Salmon, Moraes, Dror and Shaw (2011).
//
// A stream is a sequence of 64-bit words. It has no state, so any work-item can compute any of them:
//
//     const RandomBlock block = random_block(seed, position / 4);
//     const double uniform = random_uniform(block.words[position % 4]);
#ifndef YOKE_RANDOM_H
#define YOKE_RANDOM_H

#include <yoke/device/math.h>

typedef struct {
    ulong words[4];
} RandomBlock;

DEVICE_FN ulong yoke_wide_product(ulong a, ulong b, ulong* high) {
#ifdef YOKE_WIDE_PRODUCT
    return YOKE_WIDE_PRODUCT(a, b, high);
#else
    *high = mul_hi(a, b);
    return a * b;
#endif
}

// The stream's words from `4 * index` on. As in NumPy, the key is the seed and the counter starts at 1.
DEVICE_FN RandomBlock random_block(ulong seed, ulong index) {
    ulong c0 = index + 1, c1 = 0, c2 = 0, c3 = 0;
    UNROLL
    for (ulong turn = 0; turn < 10; ++turn) {
        ulong high0, high2 = 0;
        const ulong low0 = yoke_wide_product(c0, 0xD2E7470EE14C6C93ul, &high0);
        const ulong low2 = turn == 0 ? 0 : yoke_wide_product(c2, 0xCA5A826395121157ul, &high2);
        c0 = high2 ^ c1 ^ (seed + turn * 0x9E3779B97F4A7C15ul);
        c2 = high0 ^ c3 ^ (turn * 0xBB67AE8584CAA73Bul);
        c1 = low2;
        c3 = low0;
    }
    const RandomBlock block = {{c0, c1, c2, c3}};
    return block;
}

// From 0 up to 1, which is left out. A word gives two floats, its low half first.
DEVICE_FN float random_uniformf(uint bits) { return (float)(bits >> 8) * 0x1p-24f; }

// Two independent standard normal numbers, by Box and Muller's method. They lie within 6.8 of 0.
DEVICE_FN float2 random_normalf(ulong word) {
    const float depth = fast_log2(fma((float)(uint)word, 0x1p-32f, 0x1p-33f));
    const float radius = fast_sqrt(fabs(depth) * 1.3862943611f);
    const float angle = (float)(int)(word >> 32) * (M_PI_F * 0x1p-31f);
    return make_float2(radius * fast_cos(angle), radius * fast_sin(angle));
}

// An integer below `count`, from one word. No value's odds are out by more than a share of `count` / 2^64.
DEVICE_FN ulong random_below(ulong word, ulong count) { return mul_hi(word, count); }

#ifdef YOKE_FLOAT64
DEVICE_FN double random_uniform(ulong word) { return (double)(word >> 11) * 0x1p-53; }

DEVICE_FN double2 random_normal(ulong first, ulong second) {
    const double radius = sqrt(-2 * log(fma((double)first, 0x1p-64, 0x1p-65)));
    const double half_turns = 2 * random_uniform(second);
    return make_double2(radius * cospi(half_turns), radius * sinpi(half_turns));
}
#endif

#endif
