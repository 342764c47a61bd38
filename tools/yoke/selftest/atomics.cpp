// The dialect's atomics, with many work-items at once on each value.
#include "selftest/parts.hpp"

#include <cmath>
#include <limits>
#include <numeric>

namespace yoke::tool::selftest {
namespace {

constexpr int group_size = 32;
constexpr int item_count = 37 * group_size;

constexpr const char* floats_source = R"(
#include <yoke/device/atomic.h>
KERNEL void float_atomics(GLOBAL const float* values, GLOBAL float* results) {
    LOCAL_DECL float sum, least, greatest;
    if (get_local_id(0) == 0) sum = 0, least = INFINITY, greatest = -INFINITY;
    BARRIER();
    const float value = values[get_global_id(0)];
    local_atomic_add_float(&sum, isnan(value) ? 0 : value);
    local_atomic_min_float(&least, value);
    local_atomic_max_float(&greatest, value);
    BARRIER();
    if (get_local_id(0) != 0) return;
    atomic_add_float(results, sum);
    atomic_min_float(results + 1, least);
    atomic_max_float(results + 2, greatest);
})";

constexpr const char* integers_source = R"(
#include <yoke/device/atomic.h>
KERNEL void integer_atomics(GLOBAL const T* values, GLOBAL T* results) {
    LOCAL_DECL T sum;
    if (get_local_id(0) == 0) sum = 0;
    BARRIER();
    const T value = values[get_global_id(0)];
    ATOMIC(add)(results, value);
    ATOMIC(sub)(results + 1, value);
    ATOMIC(min)(results + 2, value);
    ATOMIC(max)(results + 3, value);
    ATOMIC(xor)(results + 4, value);
    ATOMIC(or)(results + 5, value & 0x1234567);
    ATOMIC(and)(results + 6, value | 0x1234567);
    ATOMIC(add)(results + 7, ATOMIC(xchg)(results + 8, value));
    ATOMIC(add)(&sum, value);
    BARRIER();
    if (get_local_id(0) != 0) return;
    for (T seen = 0, expected = 1; seen != expected;) {
        expected = seen;
        seen = ATOMIC(cmpxchg)(results + 9, expected, (T)((ulong)expected + (ulong)sum));
    }
})";

void check_floats(const Trial& trial, CompileOptions options) {
    options.sub_groups = false;
    const Kernel kernel = trial.context().compile(floats_source, options).kernel("float_atomics");
    // All of one sign, and of both. Whole numbers add up exactly in any order.
    for (const float middle : {-1000.0F, 0.0F, 1000.0F}) {
        const HostArray<float> values = random_values<float>({item_count});
        constexpr float infinity = std::numeric_limits<float>::infinity();
        std::vector expected{0.0F, infinity, -infinity};
        const auto results = trial.upload(HostArray<float>::borrow(expected.data(), {3}));
        for (int i = 0; i != item_count; ++i) {
            const float value = values(i) =
                i % 97 == 5 ? std::numeric_limits<float>::quiet_NaN() : std::rint(middle + 100 * values(i));
            if (!std::isnan(value))
                expected = {expected[0] + value, std::min(expected[1], value), std::max(expected[2], value)};
        }
        trial.queue().launch(kernel, {{item_count}, {group_size}}, trial.upload(values), results);
        require_equal(results.get(trial.queue()).to_vector(), expected);
    }
}

template <typename T>
void check_integers_of(Trial& trial, const char* type) {
    trial.check(fmt::format("atomics on {}", type), [&] {
        if (sizeof(T) == 8 && !trial.device().capabilities.atomics64)
            throw Unsupported{"the device has no 64-bit atomics"};
        const Defines defines{{"T", type}, {"ATOMIC(name)", sizeof(T) == 8 ? "atomic_##name##_64" : "atomic_##name"}};
        const HostArray<T> values = random_values<T>({item_count});
        const std::vector<T> all = values.to_vector();
        const auto fold = [&](auto combine, std::uint64_t start) {
            return static_cast<T>(std::accumulate(all.begin(), all.end(), start, combine));
        };
        const T sum = fold(std::plus<std::uint64_t>{}, 0);
        constexpr T mask = 0x1234567;
        std::vector<T> start{0, 0, all[0], all[0], 0, 0, ~T{}, 0, 0, 0};
        const auto results = trial.upload(HostArray<T>::borrow(start.data(), {start.size()}));
        trial.queue().launch(trial.context()
                                 .compile(integers_source, {.name = "selftest", .defines = defines})
                                 .kernel("integer_atomics"),
                             {{item_count}, {group_size}}, trial.upload(values), results);
        std::vector<T> got = results.get(trial.queue()).to_vector();
        // Every value but the one that stayed was given back once.
        got[7] =
            static_cast<T>(static_cast<std::uint64_t>(got[7]) + static_cast<std::uint64_t>(std::exchange(got[8], 0)));
        require_equal<T>(got, {sum, fold(std::minus<std::uint64_t>{}, 0), std::ranges::min(all), std::ranges::max(all),
                               fold(std::bit_xor<std::uint64_t>{}, 0), fold(std::bit_or<std::uint64_t>{}, 0) & mask,
                               fold(std::bit_and<std::uint64_t>{}, UINT64_MAX) | mask, sum, 0, sum});
    });
}

}  // namespace

void check_atomics(Trial& trial) {
    trial.check_with_and_without_instructions("atomics on float",
                                              [&](const CompileOptions& options) { check_floats(trial, options); });
    check_integers_of<std::int32_t>(trial, "int");
    check_integers_of<std::uint32_t>(trial, "uint");
    check_integers_of<std::int64_t>(trial, "long");
    check_integers_of<std::uint64_t>(trial, "ulong");
}

}  // namespace yoke::tool::selftest
