#include "search/features.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

namespace yoke::inline v1::detail {
namespace {

std::vector<float> identities(const std::vector<Value>& values) {
    std::vector<float> coordinates(values.size());
    std::iota(coordinates.begin(), coordinates.end(), 0.0F);
    return coordinates;
}

/// From 0 to 1, by order of size: a list's own spacing, linear or geometric, is taken to be the natural one.
/// Empty unless all are numbers.
std::vector<float> magnitudes(const std::vector<Value>& values) {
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
    std::vector<float> coordinates;
    coordinates.reserve(numbers.size());
    for (const double number : numbers) {
        const auto rank = std::ranges::lower_bound(sorted, number) - sorted.begin();
        coordinates.push_back(static_cast<float>(rank) / static_cast<float>(sorted.size() - 1));
    }
    return coordinates;
}

/// Hardware comes in powers of two, so such sizes often behave alike however far apart they are.
std::vector<float> powers_of_two(const std::vector<Value>& values) {
    std::vector<float> coordinates;
    for (const Value& value : values) {
        const auto* whole = std::get_if<std::int64_t>(&value.variant());
        const bool is_power = whole != nullptr && *whole > 0 && std::has_single_bit(static_cast<std::uint64_t>(*whole));
        coordinates.push_back(is_power ? 1.0F : 0.0F);
    }
    return coordinates;
}

}  // namespace

Features::Features(const Enumeration& enumeration) : enumeration_{&enumeration} {
    for (std::size_t parameter = 0; parameter < enumeration.parameters().size(); ++parameter) {
        const auto add_if_it_varies = [&](std::vector<float> coordinates) {
            if (std::ranges::adjacent_find(coordinates, std::not_equal_to{}) == coordinates.end()) return;
            features_.push_back({parameter, std::move(coordinates)});
        };
        const std::vector<Value>& values = enumeration.parameters()[parameter].values;
        add_if_it_varies(identities(values));
        if (values.size() <= 2) continue;
        add_if_it_varies(magnitudes(values));
        add_if_it_varies(powers_of_two(values));
    }
}

Matrix Features::points(std::span<const std::size_t> indices) const {
    Matrix points{features_.size(), indices.size()};
    for (std::size_t row = 0; row < features_.size(); ++row) {
        const auto& [parameter, coordinates] = features_[row];
        for (std::size_t column = 0; column < indices.size(); ++column) {
            points[row][column] = coordinates[enumeration_->choice(indices[column], parameter)];
        }
    }
    return points;
}

}  // namespace yoke::inline v1::detail
