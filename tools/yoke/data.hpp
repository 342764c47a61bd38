// Random inputs, and checks of results against plain host loops.
#pragma once

#include <yoke/array.hpp>
#include <yoke/queue.hpp>

#include <cstddef>
#include <span>
#include <vector>

namespace yoke::tool {

/// Other bytes on each call, and the same sequence of calls in every run.
void fill_randomly(std::span<std::byte> bytes);

/// Integers of any value, or reals of mean 0 and variance 1, in ordinary host memory.
Array random_array(DType dtype, const Shape& shape);

/// Fills an array on the device with a pattern that no right result has throughout.
void poison(const CommandQueue& queue, const Array& array);

/// Compares bits, for contiguous matrices in host memory.
bool is_transpose(const Array& src, const Array& dest);

double median(std::vector<double> values);

}  // namespace yoke::tool
