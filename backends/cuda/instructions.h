// What the headers of include/yoke/device need from CUDA C++. ptx_instructions.h follows it.

#define YOKE_PTX (__CUDA_ARCH__ / 10)
#define YOKE_OVERLOAD DEVICE_FN
#define YOKE_IF_LONG_LONG(...) __VA_ARGS__

DEVICE_FN float yoke_sincos(float x, float* cosine) {
    sincosf(x, &x, cosine);
    return x;
}
DEVICE_FN double yoke_sincos(double x, double* cosine) {
    sincos(x, &x, cosine);
    return x;
}

// CUDA has them only for `long long`, and most only for the unsigned one. A user's define may be called T.
#define YOKE_ATOMIC_AS(name, function, Word, operand)                   \
    template <typename YokeInteger, typename YokeValue>                                   \
    DEVICE_FN YokeInteger yoke_atomic##name(volatile YokeInteger* p, YokeValue value) {             \
        static_assert(sizeof(YokeInteger) == 8, "this atomic is for 64-bit integers"); \
        return (YokeInteger)function((Word*)p, (Word)(operand));                  \
    }
YOKE_ATOMIC_AS(_add, atomicAdd, unsigned long long, (YokeInteger)value)
YOKE_ATOMIC_AS(_sub, atomicAdd, unsigned long long, 0ull - (YokeInteger)value)
YOKE_ATOMIC_AS(_and, atomicAnd, unsigned long long, (YokeInteger)value)
YOKE_ATOMIC_AS(_or, atomicOr, unsigned long long, (YokeInteger)value)
YOKE_ATOMIC_AS(_xor, atomicXor, unsigned long long, (YokeInteger)value)
YOKE_ATOMIC_AS(_xchg, atomicExch, unsigned long long, (YokeInteger)value)
YOKE_ATOMIC_AS(_min, atomicMin, decltype((YokeInteger)0 + 0ll), (YokeInteger)value)
YOKE_ATOMIC_AS(_max, atomicMax, decltype((YokeInteger)0 + 0ll), (YokeInteger)value)
template <typename YokeInteger, typename YokeExpected, typename YokeValue>
DEVICE_FN YokeInteger yoke_atomic_cmpxchg(volatile YokeInteger* p, YokeExpected expected, YokeValue value) {
    static_assert(sizeof(YokeInteger) == 8, "this atomic is for 64-bit integers");
    return (YokeInteger)atomicCAS((unsigned long long*)p, (unsigned long long)(YokeInteger)expected, (unsigned long long)(YokeInteger)value);
}
#define YOKE_ATOMIC_64(name, ...) yoke_atomic##name(__VA_ARGS__)

#ifndef YOKE_NO_INSTRUCTIONS
#define YOKE_ADD_LOCAL_FLOAT atomic_add_float
#endif
