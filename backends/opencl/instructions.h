// What the headers of include/yoke/device need from OpenCL C.
// A header has plain code for each YOKE_ macro below that is left undefined, as YOKE_NO_INSTRUCTIONS leaves them all.

// Here `long long` has been respelled as `long`.
#define YOKE_IF_LONG_LONG(...)

YOKE_OVERLOAD float yoke_sincos(float x, float* cosine) { return sincos(x, cosine); }
#ifdef YOKE_FLOAT64
YOKE_OVERLOAD double yoke_sincos(double x, double* cosine) { return sincos(x, cosine); }
#endif

#ifdef YOKE_ATOMICS64
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#define YOKE_ATOMIC_64(name, ...) atom##name(__VA_ARGS__)
#endif

#if defined(YOKE_NO_INSTRUCTIONS)
#elif YOKE_PTX

DEVICE_FN float yoke_ptx_add_local(volatile LOCAL float* p, float value) {
    float old;
    asm volatile("atom.shared.add.f32 %0, [%1], %2;" : "=f"(old) : "r"((uint)(size_t)p), "f"(value) : "memory");
    return old;
}
#define YOKE_ADD_LOCAL_FLOAT yoke_ptx_add_local

#else

#define YOKE_FAST(name, ...) native##name(__VA_ARGS__)
// Not every driver turns NaN into 0.
#define YOKE_ROUND_FLOAT(T, x) (x == x ? convert_##T##_sat_rte(x) : (T)0)
#define YOKE_TRUNCATE_FLOAT(T, x) (x == x ? convert_##T##_sat(x) : (T)0)
DEVICE_FN uint yoke_drivers_rotate(uint value, uint count) { return rotate(value, count); }
#define YOKE_ROTATE yoke_drivers_rotate

// Not every driver that goes through SPIR-V takes this.
#if defined(__AMDGCN__) || defined(__x86_64__) || defined(__aarch64__) || defined(cl_intel_subgroups)
#define YOKE_BIT_REVERSE __builtin_bitreverse32
#endif

// These GPUs have an instruction for each.
#if defined(__AMDGCN__) || defined(cl_intel_subgroups)
DEVICE_FN float yoke_drivers_half_value(ushort bits) { return vload_half(0, (const half*)&bits); }
DEVICE_FN ushort yoke_drivers_half_bits(float value) {
    ushort bits;
    vstore_half_rte(value, 0, (half*)&bits);
    return bits;
}
#define YOKE_HALF_VALUE yoke_drivers_half_value
#define YOKE_HALF_BITS yoke_drivers_half_bits
#endif

#ifdef __AMDGCN__
// Older compilers claim a built-in whether or not the target has it.
#if __clang_major__ >= 15 && __has_builtin(__builtin_amdgcn_sdot4)
#define YOKE_DOT4_SIGNED(a, b, sum) __builtin_amdgcn_sdot4(a, b, sum, false)
#define YOKE_DOT4_UNSIGNED(a, b, sum) __builtin_amdgcn_udot4(a, b, sum, false)
#endif
#if __clang_major__ >= 15 && __has_builtin(__builtin_amdgcn_ds_faddf)
#define YOKE_ADD_LOCAL_FLOAT(p, value) __builtin_amdgcn_ds_faddf((LOCAL float*)(p), value, 0, 0, false)
#endif
#endif

#if YOKE_SUB_GROUPS == YOKE_BY_AMD
// 33 asks for "not equal".
#define YOKE_BALLOT(predicate) (__builtin_amdgcn_uicmp(predicate, 0, 33) & ULONG_MAX >> (64 - SUB_GROUP_SIZE))
#elif YOKE_SUB_GROUPS == YOKE_BY_INTEL
#define YOKE_DRIVERS_REDUCE(name, T) \
    DEVICE_FN T yoke_drivers_reduce##name##_##T(T value) { return sub_group_reduce##name(value); }
YOKE_DRIVERS_REDUCE(_add, int) YOKE_DRIVERS_REDUCE(_min, int) YOKE_DRIVERS_REDUCE(_max, int)
YOKE_DRIVERS_REDUCE(_add, uint) YOKE_DRIVERS_REDUCE(_min, uint) YOKE_DRIVERS_REDUCE(_max, uint)
#define YOKE_REDUCE_32(name, T, value) yoke_drivers_reduce##name##_##T(value)
#if YOKE_KHRONOS_BALLOT
uint4 yoke_drivers_ballot(int predicate) __asm("_Z16sub_group_balloti");
#define YOKE_BALLOT(predicate) as_ulong(yoke_drivers_ballot(predicate).xy)
#endif
#endif

#endif
