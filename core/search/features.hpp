// Configurations as points, so that a model can tell how alike two of them are.
#pragma once

#include "search/enumeration.hpp"
#include "search/matrix.hpp"

#include <cstddef>
#include <span>
#include <vector>

namespace yoke::inline v1::detail {

/// A parameter has up to three features: which value it has, how large that is, and whether it is a power of two.
/// Along a feature, points that are 1 or more apart are simply different.
class Features {
public:
    /// The enumeration must outlive it.
    explicit Features(const Enumeration& enumeration);

    [[nodiscard]] std::size_t size() const noexcept { return features_.size(); }

    /// A row for each feature and a column for each of these configurations.
    [[nodiscard]] Matrix points(std::span<const std::size_t> indices) const;

private:
    struct Feature {
        std::size_t parameter;
        std::vector<float> coordinates;  ///< By choice.
    };

    const Enumeration* enumeration_;
    std::vector<Feature> features_;
};

}  // namespace yoke::inline v1::detail
