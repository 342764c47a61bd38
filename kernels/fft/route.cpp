#include "fft/route.hpp"
#include "layout/merge.hpp"

#include <algorithm>
#include <array>

namespace yoke::detail {
namespace {

using backend::FftDescription;
using backend::FftKind;
using backend::FftStrides;

/// The transformed axes that are longer than 1, fastest first, and the leading axes that make up the batch.
struct FftAxes {
    std::array<std::size_t, backend::max_fft_axes> transformed{};
    std::size_t rank = 0;
    std::size_t batched = 0;
};

FftAxes classify(const Shape& signal, std::size_t axes) {
    FftAxes result{.batched = signal.rank() - axes};
    for (std::size_t axis = signal.rank(); axis-- > result.batched;) {
        if (signal[axis] > 1) result.transformed[result.rank++] = axis;
    }
    return result;
}

FftStrides dense_strides(const Shape& shape, const FftAxes& axes) {
    FftStrides strides{1};
    for (std::size_t i = 0; i != axes.rank; ++i) strides[i + 1] = strides[i] * shape[axes.transformed[i]];
    return strides;
}

/// The one stride that walks all of the batch's axes, if there is one. It is `otherwise` for a batch of 1.
std::optional<std::int64_t> batch_stride(const FftOperand& operand, const FftAxes& axes, std::int64_t otherwise) {
    Layout batch{Shape{std::span{operand.shape.begin(), axes.batched}},
                 Strides{std::span{operand.strides.begin(), axes.batched}}};
    join_axes({&batch, 1});
    if (batch.shape.rank() > 1) return std::nullopt;
    return batch.shape.rank() == 1 ? batch.strides[0] : otherwise;
}

/// Empty unless the operand is a padded row-major array at an address that the libraries take.
std::optional<FftStrides> own_strides(const FftOperand& operand, const FftAxes& axes, std::size_t complex_bytes) {
    if (operand.alignment < complex_bytes ||
        static_cast<std::size_t>(operand.offset) * operand.dtype.size % complex_bytes != 0) {
        return std::nullopt;
    }
    FftStrides strides{};
    std::int64_t covered = 1;
    for (std::size_t i = 0; i != axes.rank; ++i) {
        strides[i] = operand.strides[axes.transformed[i]];
        if (i == 0 ? strides[i] != 1 : strides[i] < covered || strides[i] % strides[i - 1] != 0) return std::nullopt;
        covered = strides[i] * operand.shape[axes.transformed[i]];
    }
    strides[axes.rank] = batch_stride(operand, axes, covered).value_or(0);
    return strides[axes.rank] >= covered ? std::optional{strides} : std::nullopt;
}

}  // namespace

Reach FftOperand::reach() const {
    const Reach relative = checked_reach(shape, strides, dtype);
    return {offset + relative.low, offset + relative.high};
}

std::optional<FftRoute> find_route(const backend::FftLibrary& library, FftKind kind, std::size_t axes,
                                   const FftOperand& src, const FftOperand& dest) {
    const Shape& signal = kind == FftKind::to_real ? dest.shape : src.shape;
    const FftAxes used = classify(signal, axes);
    FftDescription fft{
        .kind = kind, .double_precision = std::max(src.dtype.size, dest.dtype.size) == 16, .rank = used.rank};
    // A library halves the fastest axis that it is given, which must be the last.
    if (used.rank == 0 || (fft.real() && used.transformed[0] != signal.rank() - 1)) return std::nullopt;
    for (std::size_t i = 0; i != used.rank; ++i) fft.lengths[i] = signal[used.transformed[i]];
    for (std::size_t axis = 0; axis != used.batched; ++axis) fft.batch *= signal[axis];

    const FftStrides dense_src = dense_strides(src.shape, used);
    const FftStrides dense_dest = dense_strides(dest.shape, used);
    const std::optional own_src = own_strides(src, used, fft.complex_bytes());
    const std::optional own_dest = own_strides(dest, used, fft.complex_bytes());
    // The margin is for a library's own, longer, copy of the data.
    fft.far = std::max({src.reach().high, dest.reach().high, 4 * fft.batch * dense_src[used.rank]}) > INT32_MAX;
    for (const bool copies_dest : {false, true}) {
        for (const bool copies_src : {false, true}) {
            if ((!copies_src && !own_src) || (!copies_dest && !own_dest)) continue;
            fft.src = copies_src ? dense_src : own_src.value_or(dense_src);
            fft.dest = copies_dest ? dense_dest : own_dest.value_or(dense_dest);
            fft.dense = fft.src == dense_src && fft.dest == dense_dest;
            // Only a transform to real gains by it, and the others can then share a plan.
            fft.keep_src = !copies_src || kind != FftKind::to_real;
            if (library.accepts(fft)) return FftRoute{fft, copies_src, copies_dest};
        }
    }
    return std::nullopt;
}

}  // namespace yoke::detail
