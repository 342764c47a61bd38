// Reversing and rotating an integer's bits, and the dot product of four bytes.
#ifndef YOKE_BITS_H
#define YOKE_BITS_H

#include <yoke/device/instructions.h>

DEVICE_FN uint yoke_reverse_32(uint bits) {
#ifdef YOKE_BIT_REVERSE
    return YOKE_BIT_REVERSE(bits);
#else
    uint mask = ~0u;
    UNROLL
    for (uint width = 16; width != 0; width /= 2) {
        mask ^= mask << width;
        bits = (bits >> width & mask) | (bits << width & ~mask);
    }
    return bits;
#endif
}

#define YOKE_BITS(T, Unsigned, width)                                                                  \
    YOKE_OVERLOAD T yoke_bit_reverse(T value) {                                                        \
        const ulong bits = (Unsigned)value;                                                            \
        const ulong both = (ulong)yoke_reverse_32((uint)bits) << 32 | (width > 32 ? yoke_reverse_32((uint)(bits >> 32)) : 0); \
        return (T)(both >> (64 - width));                                                              \
    }                                                                                                  \
    YOKE_OVERLOAD T yoke_rotate_left(T value, uint count) {                                            \
        const Unsigned bits = (Unsigned)value;                                                         \
        return (T)(width == 32 ? YOKE_ROTATE_32((uint)bits, count) : YOKE_SHIFT_ROUND(bits, count, width)); \
    }
#define YOKE_SHIFT_ROUND(bits, count, width) ((bits) << (count) % width | (bits) >> (0u - (count)) % width)
#ifdef YOKE_ROTATE
#define YOKE_ROTATE_32 YOKE_ROTATE
#else
#define YOKE_ROTATE_32(bits, count) YOKE_SHIFT_ROUND(bits, count, 32)
#endif
YOKE_BITS(char, uchar, 8) YOKE_BITS(signed char, uchar, 8) YOKE_BITS(uchar, uchar, 8)
YOKE_BITS(short, ushort, 16) YOKE_BITS(ushort, ushort, 16)
YOKE_BITS(int, uint, 32) YOKE_BITS(uint, uint, 32)
YOKE_BITS(long, ulong, 64) YOKE_BITS(ulong, ulong, 64)
YOKE_IF_LONG_LONG(YOKE_BITS(long long, ulong, 64) YOKE_BITS(unsigned long long, ulong, 64))

// These work in their argument's type. A count is taken modulo its width.
#undef bit_reverse
#define bit_reverse(value) yoke_bit_reverse(value)
#define rotate_left(value, count) yoke_rotate_left(value, (uint)(count))
#define rotate_right(value, count) yoke_rotate_left(value, 0u - (uint)(count))

// dot4(a, b, sum) adds the four products to `sum`, wrapping round. It takes char4 and int, or uchar4 and uint.
#ifdef YOKE_DOT4_SIGNED
YOKE_OVERLOAD int dot4(char4 a, char4 b, int sum) { return (int)YOKE_DOT4_SIGNED(as_int(a), as_int(b), sum); }
YOKE_OVERLOAD uint dot4(uchar4 a, uchar4 b, uint sum) { return YOKE_DOT4_UNSIGNED(as_uint(a), as_uint(b), sum); }
#else
#define YOKE_DOT4(Bytes, T) \
    YOKE_OVERLOAD T dot4(Bytes a, Bytes b, T sum) { return (T)((uint)sum + (uint)(a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w)); }
YOKE_DOT4(char4, int)
YOKE_DOT4(uchar4, uint)
#endif

#endif
