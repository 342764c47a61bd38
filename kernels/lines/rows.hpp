// The outputs of kernels that work on lines. Such a kernel writes a matrix with a dense row for each line.
#pragma once

#include "layout/layout.hpp"

#include <yoke/array.hpp>
#include <yoke/queue.hpp>

#include <functional>

namespace yoke::kernels {

/// A new array in which these axes are the fastest.
Array with_dense_lines(const Context& context, DType dtype, const Shape& shape, detail::AxisSet axes);

/// `shape` with another extent along one axis.
Shape with_extent(const Shape& shape, std::size_t axis, std::int64_t extent);

/// Calls `write` with the rows that stand for the lines of `dest`. If no such view of it exists, or if it must be
/// written `apart`, they are a new array's, which is then copied to it. An empty `dest` gives empty rows.
void write_rows(const CommandQueue& queue, const Array& dest, std::size_t axis, bool apart,
                const std::function<void(const Array& rows)>& write);

}  // namespace yoke::kernels
