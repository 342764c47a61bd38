// The ways to cut a transpose into tiles, and which is the default.
#pragma once

#include <yoke/array.hpp>
#include <yoke/program.hpp>

#include <cstdint>
#include <vector>

namespace yoke::inline v1::kernels {

/// The tunable defines of transpose.kernel. A `group` of 1 stands for transpose_cpu.kernel.
struct Tiling {
    std::int64_t rows = 1;
    std::int64_t cols = 1;
    std::int64_t pack = 1;
    std::int64_t group = 1;
    std::int64_t band = 1;

    [[nodiscard]] Defines defines() const;
    bool operator==(const Tiling&) const = default;
};

/// A transpose of rows that are contiguous at both ends, and of elements of 1, 2, 4, 8 or 16 bytes.
class TransposeShape {
public:
    TransposeShape(const Array& src, const Array& dest);

    [[nodiscard]] Tiling default_tiling() const;

    /// The default first.
    [[nodiscard]] std::vector<Tiling> tilings() const;

    /// Whether some row does not start on a whole word of this many elements.
    [[nodiscard]] bool shifted(std::int64_t pack) const noexcept { return pack > row_alignment_; }

private:
    [[nodiscard]] bool is_valid(const Tiling& tiling) const;
    [[nodiscard]] Tiling thin_tiling() const;

    const DeviceInfo& device_;
    std::int64_t rows_;
    std::int64_t cols_;
    std::int64_t element_;
    std::int64_t buffer_alignment_;  // In bytes.
    std::int64_t row_alignment_;     // In elements.
};

}  // namespace yoke::inline v1::kernels
