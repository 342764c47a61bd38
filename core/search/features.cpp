#include "search/features.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

namespace yoke::detail {
namespace {

/// Logarithms if all are positive, since sizes act by ratio, and otherwise ranks. Empty unless all are numbers.
std::vector<double> magnitudes(const std::vector<Value>& values) {
    std::vector<double> numbers;
    for (const Value& value : values) {
        if (const auto* real = std::get_if<double>(&value.variant())) {
            numbers.push_back(*real);
        } else if (const auto* whole = std::get_if<std::int64_t>(&value.variant())) {
            numbers.push_back(static_cast<double>(*whole));
        } else {
            return {};
        }
    }
    std::vector<double> sorted = numbers;
    std::ranges::sort(sorted);
    const bool are_sizes = sorted.front() > 0 && std::isfinite(sorted.back());
    for (double& number : numbers) {
        number = are_sizes ? std::log(number)
                           : static_cast<double>(std::ranges::lower_bound(sorted, number) - sorted.begin());
    }
    return numbers;
}

/// A property of each positive integer's bits, and 0 for any other value.
template <typename Property>
std::vector<double> of_bits(const std::vector<Value>& values, Property property) {
    std::vector<double> numbers;
    numbers.reserve(values.size());
    for (const Value& value : values) {
        const auto* whole = std::get_if<std::int64_t>(&value.variant());
        numbers.push_back(whole != nullptr && *whole > 0 ? property(static_cast<std::uint64_t>(*whole)) : 0);
    }
    return numbers;
}

}  // namespace

Features::Features(const Enumeration& enumeration) : enumeration_{&enumeration} {
    for (std::size_t parameter = 0; parameter < enumeration.parameters().size(); ++parameter) {
        const std::vector<Value>& values = enumeration.parameters()[parameter].values;
        if (values.size() == 1) continue;
        std::vector<float> identities(values.size());
        std::iota(identities.begin(), identities.end(), 0.0F);
        features_.push_back({parameter, std::move(identities), 1 - 1 / static_cast<float>(values.size())});
        if (values.size() == 2) continue;
        add_scale(parameter, magnitudes(values));
        // Hardware comes in powers of two, so sizes that are aligned alike often behave alike, however far apart.
        add_scale(parameter, of_bits(values, [](std::uint64_t bits) { return std::has_single_bit(bits) ? 1 : 0; }));
        add_scale(parameter, of_bits(values, [](std::uint64_t bits) { return std::countr_zero(bits); }));
    }
}

void Features::add_scale(std::size_t parameter, const std::vector<double>& numbers) {
    if (numbers.empty()) return;
    const auto [low, high] = std::ranges::minmax(numbers);
    if (low == high) return;
    const auto count = static_cast<double>(numbers.size());
    std::vector<float> coordinates;
    double mean = 0;
    double mean_square = 0;
    for (const double number : numbers) {
        const double coordinate = (number - low) / (high - low);
        coordinates.push_back(static_cast<float>(coordinate));
        mean += coordinate / count;
        mean_square += coordinate * coordinate / count;
    }
    features_.push_back({parameter, std::move(coordinates), static_cast<float>(2 * (mean_square - mean * mean))});
}

std::vector<float> Features::spreads() const {
    std::vector<float> spreads(features_.size());
    std::ranges::transform(features_, spreads.begin(), &Feature::spread);
    return spreads;
}

Matrix Features::points(std::span<const std::size_t> indices) const {
    Matrix points{features_.size(), indices.size()};
    for (std::size_t column = 0; column < indices.size(); ++column) {
        const std::uint64_t code = enumeration_->code(indices[column]);
        for (std::size_t row = 0; row < features_.size(); ++row)
            points[row][column] = features_[row].coordinates[enumeration_->choice(code, features_[row].parameter)];
    }
    return points;
}

}  // namespace yoke::detail
