// Complex arithmetic for kernels in the portable dialect. `.x` is the real part.
//
// Each function exists for float2, with the suffix f, and on a device with double precision for double2, without.
#ifndef YOKE_COMPLEX_H
#define YOKE_COMPLEX_H

// R is the real type, C the complex one, F the suffix, and LIMIT the prefix of R's limits.
#define YOKE_COMPLEX_FUNCTIONS(R, C, F, LIMIT)                                                                \
    DEVICE_FN C complex_add##F(C a, C b) { return make_##C(a.x + b.x, a.y + b.y); }                           \
    DEVICE_FN C complex_sub##F(C a, C b) { return make_##C(a.x - b.x, a.y - b.y); }                           \
    DEVICE_FN C complex_neg##F(C z) { return make_##C(-z.x, -z.y); }                                          \
    DEVICE_FN C complex_conj##F(C z) { return make_##C(z.x, -z.y); }                                          \
    DEVICE_FN C complex_scale##F(C z, R factor) { return make_##C(z.x * factor, z.y * factor); }              \
    DEVICE_FN C complex_mul##F(C a, C b) { return make_##C(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }   \
    DEVICE_FN R complex_norm##F(C z) { return fma(z.x, z.x, z.y * z.y); }                                     \
    DEVICE_FN R complex_arg##F(C z) { return atan2(z.y, z.x); }                                               \
                                                                                                              \
    /* hypot is several times dearer, so it gets only what would overflow or lose digits. */                  \
    DEVICE_FN R complex_abs##F(C z) {                                                                         \
        const R norm = complex_norm##F(z);                                                                    \
        if (norm >= LIMIT##_MIN / LIMIT##_EPSILON && norm <= LIMIT##_MAX) return sqrt(norm);                  \
        return z.x == 0 && z.y == 0 ? (R)0 : hypot(z.x, z.y);                                                 \
    }                                                                                                         \
                                                                                                              \
    /* Smith's method, which squares nothing. Halving keeps its sums finite. */                               \
    DEVICE_FN C complex_div##F(C a, C b) {                                                                    \
        if (b.x == 0 && b.y == 0) return make_##C(a.x / fabs(b.x), a.y / fabs(b.x));                          \
        if (fmax(fmax(fabs(a.x), fabs(a.y)), fmax(fabs(b.x), fabs(b.y))) > LIMIT##_MAX / 2) {                 \
            a = complex_scale##F(a, (R)0.5f);                                                                 \
            b = complex_scale##F(b, (R)0.5f);                                                                 \
        }                                                                                                     \
        if (fabs(b.x) < fabs(b.y)) {                                                                          \
            a = make_##C(a.y, -a.x);                                                                          \
            b = make_##C(b.y, -b.x);                                                                          \
        }                                                                                                     \
        const R ratio = b.y / b.x;                                                                            \
        const R divisor = b.x + b.y * ratio;                                                                  \
        return make_##C((a.x + a.y * ratio) / divisor, (a.y - a.x * ratio) / divisor);                        \
    }                                                                                                         \
                                                                                                              \
    /* The root whose real part is not negative. Extremes are scaled by a power of four. */                   \
    DEVICE_FN C complex_sqrt##F(C z) {                                                                        \
        if (isinf(z.y)) return make_##C(fabs(z.y), z.y);                                                      \
        if (z.x == 0 && z.y == 0) return make_##C((R)0, z.y);                                                 \
        const R size = fmax(fabs(z.x), fabs(z.y));                                                            \
        const R unit = size > LIMIT##_MAX / 4 ? (R)2 : size < LIMIT##_MIN * 4 ? LIMIT##_EPSILON : (R)1;       \
        const C scaled = complex_scale##F(z, 1 / (unit * unit));                                              \
        const R larger = unit * sqrt((fabs(scaled.x) + complex_abs##F(scaled)) / 2);                          \
        const R smaller = fabs(z.y) / (2 * larger);                                                           \
        return z.x < 0 ? make_##C(smaller, copysign(larger, z.y)) : make_##C(larger, copysign(smaller, z.y)); \
    }                                                                                                         \
                                                                                                              \
    /* A magnitude that overflows is applied in halves, as the parts may not. */                              \
    DEVICE_FN C complex_exp##F(C z) {                                                                         \
        const R size = exp(z.x);                                                                              \
        if (z.y == 0) return make_##C(size, z.y);                                                             \
        if (isinf(z.x) && !isfinite(z.y)) return make_##C(size, z.x < 0 ? size : (R)NAN);                     \
        const C unit = make_##C(cos(z.y), sin(z.y));                                                          \
        if (!isinf(size)) return complex_scale##F(unit, size);                                                \
        return complex_scale##F(complex_scale##F(unit, exp(z.x / 2)), exp(z.x / 2));                          \
    }                                                                                                         \
                                                                                                              \
    /* A magnitude that would overflow, or be subnormal, is scaled first. */                                  \
    DEVICE_FN C complex_log##F(C z) {                                                                         \
        const R size = fmax(fabs(z.x), fabs(z.y));                                                            \
        const R unit = size > LIMIT##_MAX / 2 ? (R)2 : size < LIMIT##_MIN ? LIMIT##_EPSILON : (R)1;           \
        const R scaled = log(complex_abs##F(complex_scale##F(z, 1 / unit)));                                  \
        return make_##C(unit == 1 ? scaled : scaled + log(unit), complex_arg##F(z));                          \
    }                                                                                                         \
                                                                                                              \
    /* Small whole exponents are multiplied out, which is quicker and more exact. */                          \
    DEVICE_FN C complex_pow##F(C base, C exponent) {                                                          \
        const C one = make_##C((R)1, (R)0);                                                                   \
        if (exponent.x == 0 && exponent.y == 0) return one;                                                   \
        if (base.x == 0 && base.y == 0) return complex_scale##F(one, exponent.x > 0 ? (R)0 : (R)NAN);         \
        if (exponent.y == 0 && exponent.x == trunc(exponent.x) && fabs(exponent.x) < 100) {                   \
            int bits = (int)fabs(exponent.x);                                                                 \
            C square = base;                                                                                  \
            C power = bits % 2 != 0 ? base : one;                                                             \
            while ((bits /= 2) != 0) {                                                                        \
                square = complex_mul##F(square, square);                                                      \
                if (bits % 2 != 0) power = complex_mul##F(power, square);                                     \
            }                                                                                                 \
            /* A product that left the range says nothing of the result, which may be within it. */          \
            const bool lost = !isfinite(power.x) || !isfinite(power.y) ||                                     \
                              (exponent.x < 0 && fmax(fabs(power.x), fabs(power.y)) < LIMIT##_MIN);           \
            if (!lost || !isfinite(base.x) || !isfinite(base.y)) {                                            \
                return exponent.x < 0 ? complex_div##F(one, power) : power;                                   \
            }                                                                                                 \
        }                                                                                                     \
        return complex_exp##F(complex_mul##F(exponent, complex_log##F(base)));                                \
    }

YOKE_COMPLEX_FUNCTIONS(float, float2, f, FLT)
#ifdef YOKE_FLOAT64
YOKE_COMPLEX_FUNCTIONS(double, double2, , DBL)
#endif
#undef YOKE_COMPLEX_FUNCTIONS

#endif
