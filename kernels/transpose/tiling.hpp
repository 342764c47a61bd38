// The ways to cut a transpose into tiles, and which is the default.
#pragma once

#include <yoke/array.hpp>
#include <yoke/config.hpp>

#include <cstdint>
#include <vector>

namespace yoke::kernels {

/// The tunable defines of transpose.kernel. A `group` of 1 stands for transpose_cpu.kernel.
struct Tiling {
    std::int64_t rows = 1;
    std::int64_t cols = 1;
    std::int64_t pack = 1;
    std::int64_t group = 1;
    std::int64_t overlap = 0;

    static Tiling from(const Config& config);
    [[nodiscard]] Config config() const;
    bool operator==(const Tiling&) const = default;
};

/// A transpose of rows that are contiguous at both ends, and of elements of 1, 2, 4, 8 or 16 bytes.
class TransposeShape {
public:
    TransposeShape(const Array& src, const Array& dest);

    [[nodiscard]] bool in_place() const noexcept { return in_place_; }

    /// The class of shapes that have the same tilings, and much the same best one.
    [[nodiscard]] Config key() const;

    /// The default first.
    [[nodiscard]] std::vector<Tiling> tilings(std::int64_t largest_group) const;

    /// Whether some row does not start on a whole word of this many elements.
    [[nodiscard]] bool shifted(std::int64_t pack) const noexcept { return pack > row_alignment_; }

private:
    [[nodiscard]] bool is_valid(const Tiling& tiling, std::int64_t largest_group) const;
    [[nodiscard]] Tiling default_tiling(std::int64_t largest_group) const;
    [[nodiscard]] Tiling in_place_tiling() const;
    [[nodiscard]] Tiling thin_tiling() const;
    [[nodiscard]] Tiling wide_tiling() const;

    const DeviceInfo& device_;
    bool in_place_;
    std::int64_t rows_;
    std::int64_t cols_;
    std::int64_t element_;
    std::int64_t buffer_alignment_;  // In bytes.
    std::int64_t row_alignment_;     // In elements, of the rows at both ends.
    std::int64_t overlap_;           // What makes every write cover whole sectors.
};

}  // namespace yoke::kernels
