// Ordinary host memory.
#pragma once

#include <yoke/api.hpp>

#include <cstddef>
#include <memory>

namespace yoke::detail {

std::size_t physical_memory() noexcept;

/// Uninitialised, and aligned to a cache line. Throws OutOfMemory.
std::shared_ptr<std::byte> allocate_host(std::size_t bytes);

}  // namespace yoke::detail
