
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

// The lanes whose low byte equals this one's. The hardware's own match is slow when many differ, and a compiler makes
// twice as many instructions of these votes.
#define YOKE_PTX_VOTE(n)                                           \
    "and.b32 v" #n ", %1, 1 << " #n "; setp.ne.u32 p, v" #n ", 0;" \
    "vote.sync.ballot.b32 v" #n ", p, -1; @!p not.b32 v" #n ", v" #n ";"
DEVICE_FN uint yoke_ptx_match_byte(uint value) {
    uint lanes;
    asm volatile("{ .reg .pred p; .reg .b32 v<8>;" YOKE_PTX_VOTE(0) YOKE_PTX_VOTE(1) YOKE_PTX_VOTE(2) YOKE_PTX_VOTE(3)
                 YOKE_PTX_VOTE(4) YOKE_PTX_VOTE(5) YOKE_PTX_VOTE(6) YOKE_PTX_VOTE(7)
                 "lop3.b32 v0, v0, v1, v2, 0x80; lop3.b32 v0, v0, v3, v4, 0x80;"
                 "lop3.b32 v0, v0, v5, v6, 0x80; and.b32 %0, v0, v7; }"
                 : "=r"(lanes)
                 : "r"(value));
    return lanes;
}
#if YOKE_PTX >= 50
#define YOKE_MATCH_BYTE yoke_ptx_match_byte
#endif

// Both halves of a product. A compiler's own way moves words about in the unit that multiplies.
DEVICE_FN ulong yoke_ptx_wide_product(ulong a, ulong b, ulong* high) {
    ulong low;
    asm("{ .reg .u32 a<2>, b<2>, m<2>, w<4>; .reg .u64 p; mov.b64 {a0, a1}, %2; mov.b64 {b0, b1}, %3;"
        "mul.wide.u32 p, a0, b0; mov.b64 {w0, w1}, p; mul.wide.u32 p, a1, b1; mov.b64 {w2, w3}, p;"
        "mul.wide.u32 p, a0, b1; mov.b64 {m0, m1}, p;"
        "mad.lo.cc.u32 m0, a1, b0, m0; madc.hi.cc.u32 m1, a1, b0, m1; addc.u32 w3, w3, 0;"
        "add.cc.u32 w1, w1, m0; addc.cc.u32 w2, w2, m1; addc.u32 w3, w3, 0;"
        "mov.b64 %0, {w0, w1}; mov.b64 %1, {w2, w3}; }"
        : "=l"(low), "=l"(*high)
        : "l"(a), "l"(b));
    return low;
}
#define YOKE_WIDE_PRODUCT yoke_ptx_wide_product

#define YOKE_PREFETCH(p) asm volatile("prefetch.global.L2 [%0];" : : "l"(p))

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
