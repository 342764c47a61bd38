
// NVIDIA's instructions, for both backends. YOKE_PTX is the compute capability, such as 90, or 0 for another vendor.

#if YOKE_PTX && !defined(YOKE_NO_INSTRUCTIONS)

#define YOKE_PTX_APPROXIMATE(name, instruction)                            \
    DEVICE_FN float yoke_ptx##name(float x) {                              \
        float result;                                                      \
        asm(instruction ".approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x)); \
        return result;                                                     \
    }
YOKE_PTX_APPROXIMATE(_recip, "rcp")
YOKE_PTX_APPROXIMATE(_sqrt, "sqrt")
YOKE_PTX_APPROXIMATE(_rsqrt, "rsqrt")
YOKE_PTX_APPROXIMATE(_exp2, "ex2")
YOKE_PTX_APPROXIMATE(_log2, "lg2")
YOKE_PTX_APPROXIMATE(_sin, "sin")
YOKE_PTX_APPROXIMATE(_cos, "cos")
DEVICE_FN float yoke_ptx_divide(float a, float b) { return a * yoke_ptx_recip(b); }
DEVICE_FN float yoke_ptx_exp(float x) { return yoke_ptx_exp2(x * 1.44269504f); }
DEVICE_FN float yoke_ptx_log(float x) { return yoke_ptx_log2(x) * 0.693147181f; }
#define YOKE_FAST(name, ...) yoke_ptx##name(__VA_ARGS__)

// A conversion from a real always saturates.
#define YOKE_PTX_CONVERT(name, T, instruction)                 \
    DEVICE_FN T name(float x) {                                \
        uint result;                                           \
        asm(instruction ".f32 %0, %1;" : "=r"(result) : "f"(x)); \
        return (T)result;                                      \
    }
#define YOKE_PTX_CONVERSIONS(T, type)                         \
    YOKE_PTX_CONVERT(yoke_ptx_round_##T, T, "cvt.rni." type) \
    YOKE_PTX_CONVERT(yoke_ptx_truncate_##T, T, "cvt.rzi." type)
YOKE_PTX_CONVERSIONS(char, "s8")
YOKE_PTX_CONVERSIONS(uchar, "u8")
YOKE_PTX_CONVERSIONS(short, "s16")
YOKE_PTX_CONVERSIONS(ushort, "u16")
YOKE_PTX_CONVERSIONS(int, "s32")
YOKE_PTX_CONVERSIONS(uint, "u32")
#define YOKE_ROUND_FLOAT(T, x) yoke_ptx_round_##T(x)
#define YOKE_TRUNCATE_FLOAT(T, x) yoke_ptx_truncate_##T(x)

DEVICE_FN float yoke_ptx_half_value(ushort bits) {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
}
DEVICE_FN ushort yoke_ptx_half_bits(float value) {
    ushort bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
}
#define YOKE_HALF_VALUE yoke_ptx_half_value
#define YOKE_HALF_BITS yoke_ptx_half_bits

DEVICE_FN uint yoke_ptx_bit_reverse(uint value) {
    asm("brev.b32 %0, %0;" : "+r"(value));
    return value;
}
#define YOKE_BIT_REVERSE yoke_ptx_bit_reverse

DEVICE_FN uint yoke_ptx_rotate(uint value, uint count) {
    asm("shf.l.wrap.b32 %0, %0, %0, %1;" : "+r"(value) : "r"(count));
    return value;
}
#define YOKE_ROTATE yoke_ptx_rotate

DEVICE_FN uint yoke_ptx_ballot(int predicate) {
    uint lanes;
    asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }" : "=r"(lanes) : "r"(predicate));
    return lanes;
}
#define YOKE_BALLOT yoke_ptx_ballot

#if YOKE_PTX >= 60
DEVICE_FN void yoke_ptx_add_double(GLOBAL double* p, double value) {
    asm volatile("red.global.add.f64 [%0], %1;" : : "l"(p), "d"(value) : "memory");
}
#define YOKE_ADD_DOUBLE yoke_ptx_add_double
#endif

#if YOKE_PTX >= 61
#define YOKE_PTX_DOT4(name, types)                                        \
    DEVICE_FN uint name(uint a, uint b, uint sum) {                       \
        asm("dp4a." types " %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b)); \
        return sum;                                                       \
    }
YOKE_PTX_DOT4(yoke_ptx_dot4_signed, "s32.s32")
YOKE_PTX_DOT4(yoke_ptx_dot4_unsigned, "u32.u32")
#define YOKE_DOT4_SIGNED yoke_ptx_dot4_signed
#define YOKE_DOT4_UNSIGNED yoke_ptx_dot4_unsigned
#endif

#if YOKE_PTX >= 80
#define YOKE_PTX_REDUCE(name, T, instruction)                                   \
    DEVICE_FN T yoke_ptx_reduce##name##_##T(T value) {                          \
        asm volatile("redux.sync." instruction " %0, %0, -1;" : "+r"(value)); \
        return value;                                                           \
    }
YOKE_PTX_REDUCE(_add, int, "add.s32")
YOKE_PTX_REDUCE(_min, int, "min.s32")
YOKE_PTX_REDUCE(_max, int, "max.s32")
YOKE_PTX_REDUCE(_add, uint, "add.u32")
YOKE_PTX_REDUCE(_min, uint, "min.u32")
YOKE_PTX_REDUCE(_max, uint, "max.u32")
#define YOKE_REDUCE_32(name, T, value) yoke_ptx_reduce##name##_##T(value)
#endif

#endif
