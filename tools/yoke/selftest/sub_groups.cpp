// The dialect's shuffles, votes, reductions and scans, at the device's own size of sub-group.
#include "selftest/parts.hpp"

#include <cmath>
#include <limits>
#include <span>

namespace yoke::tool::selftest {
namespace {

// Sub-groups go round the loop different numbers of times, so none may depend on another.
constexpr const char* collectives_source = R"(
#include <yoke/device/sub_group.h>
KERNEL void collectives(GLOBAL const T* values, GLOBAL T* results, GLOBAL ulong* votes) {
    const uint id = get_global_id(0);
    T x = values[id];
    for (uint round = 0; round < id / SUB_GROUP_SIZE % 3; ++round) x = sub_group_shuffle_xor(x, SUB_GROUP_SIZE - 1);
    results += 14 * id;
    *results++ = sub_group_shuffle(x, 3 * get_sub_group_local_id() % SUB_GROUP_SIZE);
    *results++ = sub_group_shuffle_xor(x, SUB_GROUP_SIZE / 2);
    *results++ = sub_group_shuffle_up(x, 3);
    *results++ = sub_group_shuffle_down(x, 2);
    *results++ = sub_group_broadcast(x, SUB_GROUP_SIZE - 1);
#define EACH(name) *results++ = name##_add(x), *results++ = name##_min(x), *results++ = name##_max(x)
    EACH(sub_group_reduce);
    EACH(sub_group_scan_inclusive);
    EACH(sub_group_scan_exclusive);
    votes += 4 * id;
    *votes++ = SUB_GROUP_SIZE << 8 | get_sub_group_local_id();
    *votes++ = sub_group_ballot(x > MIDDLE);
    *votes++ = sub_group_any(x > MIDDLE);
    *votes++ = sub_group_all(x > MIDDLE);
})";

/// Appends the sum, the minimum and the maximum.
template <typename T>
void append_folds(std::vector<T>& results, std::span<const T> values) {
    using Limits = std::numeric_limits<T>;
    std::conditional_t<std::is_integral_v<T>, std::uint64_t, T> sum = 0;
    T least = Limits::has_infinity ? Limits::infinity() : Limits::max();
    T greatest = Limits::has_infinity ? -least : Limits::min();
    for (const T value : values) {
        sum += static_cast<decltype(sum)>(value);
        least = std::min(least, value);
        greatest = std::max(greatest, value);
    }
    results.insert(results.end(), {static_cast<T>(sum), least, greatest});
}

template <typename T>
void append_expected(std::vector<T>& results, std::vector<std::uint64_t>& votes, std::span<const T> lanes, T middle) {
    const std::size_t size = lanes.size();
    std::uint64_t ballot = 0;
    for (std::size_t lane = 0; lane != size; ++lane) ballot |= std::uint64_t{lanes[lane] > middle} << lane;
    for (std::size_t lane = 0; lane != size; ++lane) {
        results.insert(results.end(),
                       {lanes[3 * lane % size], lanes[lane ^ size / 2], lanes[lane >= 3 ? lane - 3 : lane],
                        lanes[lane + 2 < size ? lane + 2 : lane], lanes.back()});
        for (const std::size_t count : {size, lane + 1, lane}) append_folds(results, lanes.first(count));
        votes.insert(votes.end(), {size << 8U | lane, ballot, ballot != 0, ballot == UINT64_MAX >> (64 - size)});
    }
}

template <typename T>
void check_collectives(const Trial& trial, const char* type, CompileOptions options) {
    if (std::is_same_v<T, double>) trial.need_float64();
    const T middle = std::is_signed_v<T> ? 0 : std::numeric_limits<T>::max() / 2;
    options.defines.insert({{"T", type}, {"MIDDLE", middle}});
    const Kernel kernel = trial.context().compile(collectives_source, options).kernel("collectives");
    const auto size = static_cast<std::size_t>(trial.device().capabilities.sub_group_size);
    const std::int64_t group = std::min<std::int64_t>(128, kernel.info().max_work_group_size);
    const std::int64_t count = 5 * group;

    std::vector<T> values = random_values<T>({count}).to_vector();
    // Whole numbers add up exactly in any order.
    if constexpr (std::is_floating_point_v<T>)
        std::ranges::transform(values, values.begin(), [](T x) { return std::rint(100 * x); });
    // One sub-group votes all one way, and one all the other.
    std::fill_n(values.begin(), size, middle);
    std::fill_n(&values[size], size, middle + 1);
    const auto results = trial.poisoned<T>({14 * count});
    const auto votes = trial.poisoned<std::uint64_t>({4 * count});
    trial.queue().launch(kernel, {{count}, {group}}, trial.upload(HostArray<T>::borrow(values.data(), {count})),
                         results, votes);

    std::vector<T> expected_results;
    std::vector<std::uint64_t> expected_votes;
    for (std::size_t first = 0; first != values.size(); first += size) {
        const std::span<T> lanes{&values[first], size};
        if (first / size % 3 == 1) std::ranges::reverse(lanes);
        append_expected<T>(expected_results, expected_votes, lanes, middle);
    }
    require_equal(votes.get(trial.queue()).to_vector(), expected_votes);
    require_equal(results.get(trial.queue()).to_vector(), expected_results);
}

template <typename T>
void check_collectives_of(Trial& trial, const char* type) {
    const std::string name = fmt::format("collectives on {}", type);
    const auto check = [&](const CompileOptions& options) { check_collectives<T>(trial, type, options); };
    // The hardware's reductions are for 32-bit integers.
    if (std::is_integral_v<T> && sizeof(T) == 4) return trial.check_with_and_without_instructions(name, check);
    trial.check(name, [&] { check({.name = "selftest", .sub_groups = true}); });
}

}  // namespace

void check_sub_groups(Trial& trial) {
    check_collectives_of<std::int32_t>(trial, "int");
    check_collectives_of<std::uint32_t>(trial, "uint");
    check_collectives_of<std::int64_t>(trial, "long");
    check_collectives_of<std::uint64_t>(trial, "ulong");
    check_collectives_of<float>(trial, "float");
    check_collectives_of<double>(trial, "double");
}

}  // namespace yoke::tool::selftest
