#pragma once

#include "backend/buffer.hpp"
#include "backend/interface.hpp"
#include "backend/queue.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

namespace yoke::backend {

inline constexpr std::size_t max_fft_axes = 3;

enum class FftKind : std::uint8_t { forward, inverse, from_real, to_real };

/// Elements from one step along each axis to the next: the fastest axis, whose stride is 1, then the slower ones, then
/// the batch. Each clears the axis before it. Those of the transformed axes are multiples of one another.
using FftStrides = std::array<std::int64_t, max_fft_axes + 1>;

/// A batch of unscaled transforms.
struct FftDescription {
    FftKind kind = FftKind::forward;
    bool double_precision = false;
    std::size_t rank = 1;
    std::array<std::int64_t, max_fft_axes> lengths{1, 1, 1};  ///< Of the signal, fastest first. Each is at least 2.
    std::int64_t batch = 1;
    FftStrides src{};
    FftStrides dest{};
    bool dense = true;     ///< Neither end has gaps.
    bool keep_src = true;  ///< False if the transform may use its input as working memory.
    bool far = false;      ///< An element may lie 2^31 or more from the start of its buffer.

    [[nodiscard]] bool real() const noexcept { return kind == FftKind::from_real || kind == FftKind::to_real; }
    [[nodiscard]] std::size_t complex_bytes() const noexcept { return double_precision ? 16 : 8; }

    bool operator==(const FftDescription&) const = default;
};

/// Where the first element lies. The address is a multiple of a complex number's size.
struct FftEnd {
    Buffer* buffer = nullptr;
    std::size_t offset = 0;
};

class FftPlan : public Interface {
public:
    [[nodiscard]] virtual std::size_t scratch_bytes() const noexcept = 0;

    /// Only enqueues. The ends are apart, or else the same complex elements. `scratch` is null if none is needed.
    virtual void run(CommandQueue& queue, const FftEnd& src, const FftEnd& dest, Buffer* scratch) = 0;
};

/// The side of a context that makes Fourier transforms.
class FftLibrary : public Interface {
public:
    /// Whether a plan would be right. It is always so for dense complex numbers along one axis.
    [[nodiscard]] virtual bool accepts(const FftDescription& description) const = 0;

    /// For a description that it accepts. Throws Unsupported if that is past the library's limits.
    [[nodiscard]] virtual std::unique_ptr<FftPlan> plan(const FftDescription& description) = 0;
};

}  // namespace yoke::backend
