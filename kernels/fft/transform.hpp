// Running a transform whose arguments have been checked.
#pragma once

#include "backend/fft.hpp"
#include "fft/route.hpp"

#include <yoke/queue.hpp>

#include <cstddef>
#include <optional>

namespace yoke::detail {

struct FftTransform {
    CommandQueue queue;
    backend::FftKind kind = backend::FftKind::forward;
    std::size_t axes = 1;
    std::optional<Array> scratch{};  ///< The pool stands in where this will not do.

    void enqueue(const Array& src, const Array& dest) const;

    /// What the library needs for such arrays. It makes their plan.
    [[nodiscard]] std::size_t scratch_bytes(FftOperand src, FftOperand dest) const;
};

}  // namespace yoke::detail
