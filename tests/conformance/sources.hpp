// Kernels that the conformance suite runs, and that the unit tests compile with NVRTC where there is no GPU.
#pragma once

#include <yoke/program.hpp>

#include <array>

namespace test {

inline constexpr const char* ids_source = R"(
KERNEL void ids(GLOBAL int* RESTRICT out) {
    GLOBAL int* mine = out + 18 * ((get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0));
    UNROLL
    for (uint d = 0; d < 3; ++d) {
        mine[6 * d + 0] = get_global_id(d);
        mine[6 * d + 1] = get_local_id(d);
        mine[6 * d + 2] = get_group_id(d);
        mine[6 * d + 3] = get_global_size(d);
        mine[6 * d + 4] = get_local_size(d);
        mine[6 * d + 5] = get_num_groups(d);
    }
})";

inline constexpr const char* memory_source = R"(
CONSTANT_DECL int offsets[2] = {100, 200};
DEVICE_FN int mirrored(LOCAL const int* values) { return values[get_local_size(0) - 1 - get_local_id(0)]; }
int unannotated(int value) { return value; }

KERNEL REQD_WORK_GROUP_SIZE(32, 1, 1) void reverse_static(GLOBAL int* data, CONSTANT int* scale) {
    LOCAL_DECL int tile[32];
    tile[get_local_id(0)] = data[get_global_id(0)];
    GLOBAL_FENCE();
    BARRIER();
    data[get_global_id(0)] = unannotated(mirrored(tile)) * scale[0] + offsets[get_group_id(0) % 2];
}

KERNEL void reverse_dynamic(GLOBAL int* data, LOCAL_PARAMETER(char, small), int last, LOCAL_PARAMETER(int, tile)) {
    if (get_local_id(0) == 0) small[0] = 1;
    if (get_local_id(0) == 0) tile[last] = 2;
    tile[get_local_id(0)] = data[get_global_id(0)];
    BARRIER();
    data[get_global_id(0)] = mirrored(tile) + small[0] + *(tile + last);
})";

inline constexpr const char* numbers_source = R"(
KERNEL void integers(GLOBAL int64_t* out, uint bits) {
    const int64_t values[] = {
        sizeof(int8_t), sizeof(uint16_t), sizeof(int32_t), sizeof(uint64_t), sizeof(uchar), sizeof(ushort), sizeof(ulong),
        (int8_t)bits, (uint8_t)bits, (int16_t)bits, (uint32_t)bits, INT8_MIN, UINT16_MAX, INT32_MIN, UINT32_MAX, INT64_MAX,
        INT_MAX, popcount(bits), clz(bits >> 4), mul_hi(bits, 16u), min((int)bits, 3), max(bits, 3u), abs((int)bits),
        as_uint(as_float(bits)), as_int(1.0f)};
    for (uint i = 0; i < sizeof(values) / sizeof(values[0]); ++i) out[i] = values[i];
}

KERNEL void reals(GLOBAL float* out, float x) {
    const float4 four = make_float4(1, 2, 3, x);
    const int2 two = make_int2(5, 6);
    const uchar4 bytes = make_uchar4(7, 8, 9, 10);
    const float values[] = {
        FLT_MAX, FLT_MIN, FLT_EPSILON, INFINITY, M_PI_F, isnan(NAN) ? 1.0f : 0.0f, isinf(x) ? 1.0f : 0.0f,
        isfinite(x) ? 1.0f : 0.0f, four.x + four.w, (float)two.y, (float)bytes.z, sqrt(x), rsqrt(x), exp(x), exp2(x), log(x),
        log2(x), sin(x), cos(x), tan(x), atan2(x, 2.0f), tanh(x), pow(x, 1.5f), hypot(x, 2.0f), fabs(-x), floor(x),
        ceil(x), trunc(-x), rint(x), fmod(x, 2.0f), fmin(x, 1.0f), fmax(x, 1.0f), fma(x, x, x), copysign(x, -1.0f)};
    for (uint i = 0; i < sizeof(values) / sizeof(values[0]); ++i) out[i] = values[i];
})";

/// Each result is noted as its value, its size, and 0 if it is unsigned, 1 if it is signed, or 3 if it is real.
inline constexpr const char* integer_functions_source = R"(
#define NOTE(e) *out++ = (int64_t)(e); *out++ = sizeof(e); *out++ = ((e) * 0 - 1 < 1) + 2 * (((e) * 0 + 1) / 2 > 0);
#define SINGLE(T) NOTE(abs((T)x)) NOTE(popcount((T)x)) NOTE(clz((T)x)) NOTE(mul_hi((T)x, (T)y)) \
    NOTE(sub_group_shuffle_xor((T)x, 0))
#define PAIR(A, B) NOTE(min((A)x, (B)y)) NOTE(max((A)x, (B)y))
#define WITH_EACH(A) SINGLE(A) PAIR(A, int8_t) PAIR(A, ushort) PAIR(A, int) PAIR(A, uint) PAIR(A, int64_t) PAIR(A, ulong)

KERNEL void integer_functions(GLOBAL int64_t* out, int64_t x, int64_t y) {
    WITH_EACH(int8_t) WITH_EACH(uchar) WITH_EACH(short) WITH_EACH(ushort) WITH_EACH(int) WITH_EACH(uint)
    WITH_EACH(long) WITH_EACH(ulong) WITH_EACH(long long) WITH_EACH(unsigned long long)
    x %= 1000;
    y %= 1000;
    PAIR(float, float) PAIR(float, int) PAIR(int64_t, float)
    NOTE(isnan(x * NAN)) NOTE(isinf(x * INFINITY)) NOTE(isfinite((float)x)) NOTE(-1LL) NOTE(1ULL) NOTE(INT64_MIN) NOTE(UINT32_MAX)
    NOTE(get_global_id(0)) NOTE(get_local_size(2)) NOTE(get_group_id(2)) NOTE(get_sub_group_local_id())
})";

inline constexpr const char* real_functions_source = R"(
#ifndef REAL
#define REAL float
#endif
#define NOTE(e) *out++ = sizeof(e) == sizeof(REAL) ? (e) : NAN;

KERNEL void real_functions(GLOBAL REAL* out, GLOBAL const REAL* xs, GLOBAL const REAL* ys) {
    const REAL x = xs[get_global_id(0)];
    const REAL y = ys[get_global_id(0)];
    out += 26 * get_global_id(0);
    NOTE(x / y) NOTE(sqrt(x)) NOTE(fabs(x)) NOTE(floor(x)) NOTE(ceil(x)) NOTE(trunc(x)) NOTE(rint(x)) NOTE(fmod(x, y))
    NOTE(fmin(x, y)) NOTE(fmax(x, y)) NOTE(min(x, y)) NOTE(max(x, y)) NOTE(fma(x, y, x)) NOTE(copysign(x, y))
    NOTE(rsqrt(x)) NOTE(exp(x)) NOTE(exp2(x)) NOTE(log(x)) NOTE(log2(x)) NOTE(sin(x)) NOTE(cos(x)) NOTE(tan(x))
    NOTE(atan2(x, y)) NOTE(tanh(x)) NOTE(pow(x, y)) NOTE(hypot(x, y))
})";

/// The last work-group to finish adds up what all have written.
inline constexpr const char* fence_source = R"(
KERNEL void last_adds_up(volatile GLOBAL uint* parts, GLOBAL uint* finished, GLOBAL uint* total, uint seed) {
    parts[get_group_id(0)] = seed + get_group_id(0);
    GLOBAL_FENCE();
    if (atomic_inc(finished) != get_num_groups(0) - 1) return;
    GLOBAL_FENCE();
    *total = *finished = 0;
    for (uint i = 0; i < get_num_groups(0); ++i) *total += parts[i];
})";

inline constexpr const char* atomics_source = R"(
KERNEL void atomics(GLOBAL int* out, GLOBAL uint* swapped, GLOBAL float* sum) {
    LOCAL_DECL uint in_group;
    const int i = get_global_id(0);
    if (get_local_id(0) == 0) in_group = 0;
    BARRIER();
    atomic_inc(&in_group);
    atomic_add(out + 0, i);
    atomic_sub(out + 1, i);
    atomic_min(out + 2, -i);
    atomic_max(out + 3, i);
    atomic_and(out + 4, ~i);
    atomic_or(out + 5, i);
    atomic_xor(out + 6, i * i);
    atomic_dec(out + 7);
    if (atomic_cmpxchg(out + 8, 0, 7) == 0) atomic_inc(out + 9);
    atomic_add(swapped + 1, atomic_xchg(swapped, 1u));
    atomic_add_float(sum, 0.5f);
    BARRIER();
    if (get_local_id(0) == 0) atomic_add(out + 10, (int)in_group);
})";

inline constexpr const char* shuffles_source = R"(
KERNEL void shuffles(GLOBAL int64_t* out) {
    const int i = get_global_id(0);
    int sum = i;
    for (int mask = SUB_GROUP_SIZE / 2; mask > 0; mask /= 2) sum += sub_group_shuffle_xor(sum, mask);
    out += 6 * i;
    out[0] = SUB_GROUP_SIZE;
    out[1] = get_sub_group_local_id();
    out[2] = sum;
    out[3] = (int64_t)sub_group_shuffle((float)i, SUB_GROUP_SIZE - 1);
    out[4] = sub_group_shuffle_up((int64_t)i << 33, 1);
    out[5] = sub_group_shuffle_down((uint)i, 2);
})";

inline constexpr const char* textures_source = R"(
#define AT points[get_global_id(0)]
#define SAMPLER(name, parameter, type, expression) \
    KERNEL void name(parameter, GLOBAL const float4* points, GLOBAL type##4* out) { out[get_global_id(0)] = expression; }

DEVICE_FN float4 helper(TEXTURE_2D(float, image), float4 at) { return sample_2d(float, image, at.x, at.y); }

SAMPLER(line, TEXTURE_1D(float, t), float, sample_1d(float, t, AT.x))
SAMPLER(plane, TEXTURE_2D(float, t), float, helper(PASS_TEXTURE(float, t), AT))
SAMPLER(volume, TEXTURE_3D(float, t), float, sample_3d(float, t, AT.x, AT.y, AT.z))
SAMPLER(layers, TEXTURE_2D_LAYERED(float, t), float, sample_2d_layered(float, t, AT.x, AT.y, (int)AT.z))
SAMPLER(signed_plane, TEXTURE_2D(int, t), int, sample_2d(int, t, AT.x, AT.y))
SAMPLER(unsigned_plane, TEXTURE_2D(uint, t), uint, sample_2d(uint, t, AT.x, AT.y))
)";

inline constexpr const char* team_maximum_source = R"(
#include <yoke/device/reduce.h>
DEFINE_WORK_GROUP_REDUCE(greatest, int, max)

KERNEL void team_maximum(GLOBAL int* data, uint team) {
    LOCAL_DECL int scratch[REDUCE_SCRATCH(128)];
    data[get_global_id(0)] = greatest(data[get_global_id(0)], team, scratch);
})";

inline constexpr const char* nth_source = R"(
#define RANK_GROUP 64
#include <yoke/device/rank.h>
#define EACH(visit) for (uint i = get_local_id(0); i < count; i += RANK_GROUP) visit(data[i])

KERNEL void nth(GLOBAL const float* data, uint count, uint rank, GLOBAL float* result) {
    LOCAL_DECL RankScratch scratch;
    RankSurvey survey;
    float found;
    SURVEY_VALUES(&scratch, EACH, survey);
    SELECT_RANKS(&scratch, EACH, survey, &rank, &found);
    if (get_local_id(0) == 0) *result = found;
})";

inline constexpr const char* negated_transpose_source = R"(
#define TRANSPOSE_TYPE float
#include <yoke/device/transpose.h>

KERNEL void negated_transpose(GLOBAL const float* src, GLOBAL float* dest, int rows, int cols) {
    LOCAL_DECL TransposeTile tile;
    const int top = get_group_id(1) * TRANSPOSE_ROWS;
    const int left = get_group_id(0) * TRANSPOSE_COLS;
    transpose_load(&tile, src, top * cols + left, cols, rows - top, cols - left);
    BARRIER();
    for (uint i = get_local_id(0); i < TRANSPOSE_ROWS * TRANSPOSE_COLS; i += TRANSPOSE_GROUP) {
        TRANSPOSE_ELEMENT(&tile, i / TRANSPOSE_COLS, i % TRANSPOSE_COLS) *= -1;
    }
    BARRIER();
    transpose_store(&tile, dest, left * rows + top, rows, rows - top, cols - left);
})";

inline constexpr std::array dialect_sources{
    ids_source,   memory_source,           numbers_source,  integer_functions_source, real_functions_source,
    fence_source, atomics_source,          shuffles_source, textures_source,          team_maximum_source,
    nth_source,   negated_transpose_source};

inline constexpr const char* native_cuda_source = R"(
#include <cuda/std/atomic>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <cuda_fp16.h>
#include <mma.h>

#ifdef KERNEL
#error "native source must get no prelude"
#endif

__constant__ float weights[4];

template <typename T, int N>
__global__ void scale(T* data) {
    static_assert(std::is_arithmetic_v<T> && std::numeric_limits<T>::max() > N);
    data[threadIdx.x] *= N;
}

__global__ void weigh(float* data) {
    extern __shared__ float staged[];
    std::uint32_t lane;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    staged[lane] = data[lane];
    __syncthreads();
    data[lane] = staged[31 - lane] * weights[lane % 4];
}

__global__ void to_half(const float* in, __half* out) { out[threadIdx.x] = __float2half(in[threadIdx.x]); }

__global__ void square(const __half* a, float* out) {
    using namespace nvcuda::wmma;
    fragment<matrix_a, 16, 16, 16, __half, row_major> left;
    fragment<matrix_b, 16, 16, 16, __half, row_major> right;
    fragment<accumulator, 16, 16, 16, float> product;
    load_matrix_sync(left, a, 16);
    load_matrix_sync(right, a, 16);
    fill_fragment(product, 0.0f);
    mma_sync(product, left, right, product);
    store_matrix_sync(out, product, 16, mem_row_major);
})";

inline yoke::CompileOptions native_cuda_options() {
    return {.language = yoke::Language::cuda, .instantiate = {"scale<int, 3>"}};
}

}  // namespace test
