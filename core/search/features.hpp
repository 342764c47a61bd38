// Configurations as points, so that a model can tell how alike two of them are.
#pragma once

#include "search/enumeration.hpp"
#include "search/matrix.hpp"

#include <cstddef>
#include <span>
#include <vector>

namespace yoke::detail {

/// A parameter has up to four features: which value it has, how large that is, whether it is a power of two, and how
/// many factors of two it has. Along a feature, points that are 1 or more apart are simply different.
class Features {
public:
    /// The enumeration must outlive it.
    explicit Features(const Enumeration& enumeration);

    /// For each feature, the mean squared distance between two of its parameter's values.
    [[nodiscard]] std::vector<float> spreads() const;

    /// A row for each feature and a column for each of these configurations.
    [[nodiscard]] Matrix points(std::span<const std::size_t> indices) const;

private:
    struct Feature {
        std::size_t parameter;
        std::vector<float> coordinates;  ///< By choice.
        float spread;
    };

    /// Scales the numbers to run from 0 to 1. Adds nothing unless they vary.
    void add_scale(std::size_t parameter, const std::vector<double>& numbers);

    const Enumeration* enumeration_;
    std::vector<Feature> features_;
};

}  // namespace yoke::detail
