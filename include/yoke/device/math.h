// More real functions, fast forms, and conversions that saturate. docs/kernels.md has their bounds.
//
// The rest of C's real functions, and sinpi, cospi and exp10, need no definition on any backend.
#ifndef YOKE_MATH_H
#define YOKE_MATH_H

#include <yoke/device/instructions.h>

#define YOKE_REAL_FUNCTIONS(R, Bits, least_normal)                                 \
    YOKE_OVERLOAD int yoke_signbit(R x) { return as_##Bits(x) < 0; }               \
    YOKE_OVERLOAD int yoke_isnormal(R x) { return isfinite(x) && fabs(x) >= least_normal; }
YOKE_REAL_FUNCTIONS(float, int, FLT_MIN)
#ifdef YOKE_FLOAT64
YOKE_REAL_FUNCTIONS(double, long, DBL_MIN)
#endif

// A driver may have these names.
#undef sincos
#undef clamp
#undef signbit
#undef isnormal

// Gives the sine, and stores the cosine in a variable of the work-item's own.
#define sincos(x, cosine) yoke_sincos(x, cosine)
// NaN gives `low`.
#define clamp(x, low, high) min(max(x, low), high)
#define signbit(x) yoke_signbit(x)
#define isnormal(x) yoke_isnormal(x)
#define nearbyint(x) rint(x)
#define scalbn(x, exponent) ldexp(x, exponent)
#define lrint(x) ((long)rint(x))
#define lround(x) ((long)round(x))

#ifdef YOKE_FAST
#define YOKE_FAST_FORM(name, plain) DEVICE_FN float fast##name(float x) { return YOKE_FAST(name, x); }
DEVICE_FN float fast_divide(float a, float b) { return YOKE_FAST(_divide, a, b); }
#else
#define YOKE_FAST_FORM(name, plain) DEVICE_FN float fast##name(float x) { return plain(x); }
DEVICE_FN float fast_divide(float a, float b) { return a / b; }
#endif
YOKE_FAST_FORM(_sqrt, sqrt)
YOKE_FAST_FORM(_rsqrt, rsqrt)
YOKE_FAST_FORM(_exp, exp)
YOKE_FAST_FORM(_exp2, exp2)
YOKE_FAST_FORM(_log, log)
YOKE_FAST_FORM(_log2, log2)
YOKE_FAST_FORM(_sin, sin)
YOKE_FAST_FORM(_cos, cos)

// The integer of type T that is nearest to any number, which loses its fraction first. NaN gives 0.
#define saturate_cast(T, x) yoke_saturate((T)0, yoke_widen(x))
// The same for a real, which is rounded to the nearest integer first, and a tie to the even one.
#define round_cast(T, x) yoke_round((T)0, x)

#define YOKE_WIDEN(From, To) YOKE_OVERLOAD To yoke_widen(From x) { return x; }
YOKE_WIDEN(int, long) YOKE_WIDEN(uint, long) YOKE_WIDEN(long, long) YOKE_WIDEN(ulong, ulong) YOKE_WIDEN(float, float)
YOKE_IF_LONG_LONG(YOKE_WIDEN(long long, long) YOKE_WIDEN(unsigned long long, ulong))

// As a real, `greatest` may round up, but never past the first value that does not fit.
#define YOKE_CASTS_OF_REAL(R, T, Named, least, greatest)                                       \
    YOKE_OVERLOAD T yoke_saturate(T type, R x) {                                               \
        return x >= (R)greatest ? (T)greatest : x > (R)least ? (T)x : x == x ? (T)least : (T)0; \
    }                                                                                          \
    YOKE_OVERLOAD T yoke_round(T type, R x) { return yoke_saturate(type, rint(x)); }

#ifdef YOKE_ROUND_FLOAT
#define YOKE_NARROW_CASTS_OF_FLOAT(R, T, Named, least, greatest)                       \
    YOKE_OVERLOAD T yoke_saturate(T type, R x) { return YOKE_TRUNCATE_FLOAT(Named, x); } \
    YOKE_OVERLOAD T yoke_round(T type, R x) { return YOKE_ROUND_FLOAT(Named, x); }
#else
#define YOKE_NARROW_CASTS_OF_FLOAT YOKE_CASTS_OF_REAL
#endif

#ifdef YOKE_FLOAT64
YOKE_WIDEN(double, double)
#define YOKE_CASTS_OF_DOUBLE(...) YOKE_CASTS_OF_REAL(double, __VA_ARGS__)
#else
#define YOKE_CASTS_OF_DOUBLE(...)
#endif

#define YOKE_CASTS(OF_FLOAT, T, Named, least, greatest)                                                  \
    YOKE_OVERLOAD T yoke_saturate(T type, ulong x) { return (T)min(x, (ulong)greatest); }               \
    YOKE_OVERLOAD T yoke_saturate(T type, long x) {                                                     \
        return x < 0 ? (T)max(x, (long)least) : yoke_saturate(type, (ulong)x);                          \
    }                                                                                                    \
    OF_FLOAT(float, T, Named, least, greatest)                                                           \
    YOKE_CASTS_OF_DOUBLE(T, Named, least, greatest)
YOKE_CASTS(YOKE_NARROW_CASTS_OF_FLOAT, char, char, SCHAR_MIN, SCHAR_MAX)
YOKE_CASTS(YOKE_NARROW_CASTS_OF_FLOAT, signed char, char, SCHAR_MIN, SCHAR_MAX)
YOKE_CASTS(YOKE_NARROW_CASTS_OF_FLOAT, uchar, uchar, 0, UCHAR_MAX)
YOKE_CASTS(YOKE_NARROW_CASTS_OF_FLOAT, short, short, SHRT_MIN, SHRT_MAX)
YOKE_CASTS(YOKE_NARROW_CASTS_OF_FLOAT, ushort, ushort, 0, USHRT_MAX)
YOKE_CASTS(YOKE_NARROW_CASTS_OF_FLOAT, int, int, INT_MIN, INT_MAX)
YOKE_CASTS(YOKE_NARROW_CASTS_OF_FLOAT, uint, uint, 0, UINT_MAX)
YOKE_CASTS(YOKE_CASTS_OF_REAL, long, long, LONG_MIN, LONG_MAX)
YOKE_CASTS(YOKE_CASTS_OF_REAL, ulong, ulong, 0, ULONG_MAX)
YOKE_IF_LONG_LONG(YOKE_CASTS(YOKE_CASTS_OF_REAL, long long, long, LONG_MIN, LONG_MAX)
                  YOKE_CASTS(YOKE_CASTS_OF_REAL, unsigned long long, ulong, 0, ULONG_MAX))

#endif
