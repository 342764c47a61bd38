// How a transform is put to a library: on the arrays as they lie, or on dense copies of them.
#pragma once

#include "backend/fft.hpp"
#include "layout/layout.hpp"

#include <yoke/array.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>

namespace yoke::detail {

/// Where an array's elements lie, whether or not it exists yet.
struct FftOperand {
    DType dtype;
    Shape shape;
    Strides strides;
    std::int64_t offset = 0;
    std::size_t alignment = backend::vector_alignment;

    static FftOperand of(const Array& array) {
        return {array.dtype(), array.shape(), array.strides(), array.offset(), array.buffer().alignment()};
    }

    /// Counted from the start of the buffer.
    [[nodiscard]] Reach reach() const;
};

struct FftRoute {
    backend::FftDescription description;
    bool copies_src = false;
    bool copies_dest = false;
};

/// The route with the fewest copies, for operands that are not empty. There is none if every transformed axis has
/// length 1, and there may be none for a real transform or one over several axes.
std::optional<FftRoute> find_route(const backend::FftLibrary& library, backend::FftKind kind, std::size_t axes,
                                   const FftOperand& src, const FftOperand& dest);

}  // namespace yoke::detail
