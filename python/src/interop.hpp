// What the two protocols for sharing device memory have in common.
#pragma once

#include "conversions.hpp"

namespace yoke::python {

inline constexpr const char* read_only_is_not_shared = "a read-only array cannot be shared: use Array.copy_of";

/// Waits for every queue's work so far on the array.
void finish_work_on(const Array& array);

/// Where the array's buffer starts.
void* device_address(const Array& array);

/// Both protocols give this number to CUDA's legacy default stream.
inline constexpr std::intptr_t default_stream = 1;

void* as_pointer(std::intptr_t address) noexcept;

/// CUDA's number for the device, if the array is in the memory of a CUDA one.
std::optional<int> cuda_device_of(const Array& array);

/// Makes another library's stream wait for Yoke's work on an array. While the result lives, what is on the default
/// stream counts as work on the array too, so the array's memory is not reused under it.
std::shared_ptr<CommandQueue> hand_over(const Array& array, std::optional<std::intptr_t> stream);

/// An array over another library's elements. `place` makes a buffer of the bytes that they span.
Array over_foreign_memory(std::intptr_t first, DType dtype, const Shape& shape, const Strides& strides,
                          const std::function<Buffer(std::span<std::byte>)>& place);

}  // namespace yoke::python
