#pragma once

#include "backend/interface.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>

namespace yoke::backend {

/// The widest load that a kernel makes.
inline constexpr std::size_t vector_alignment = 16;

/// A part of a buffer starts at a multiple of this, which is as much as any OpenCL device asks for.
inline constexpr std::size_t part_alignment = 4096;

/// Where a buffer starts. Two buffers can share bytes only if they have the same `space`.
struct Location {
    const void* space = nullptr;  ///< The driver's object that holds the bytes, or null if `offset` is an address.
    std::uintptr_t offset = 0;
};

/// One allocation, never empty.
class Buffer : public Interface {
public:
    /// The host's address for the memory, or null if it has none.
    [[nodiscard]] virtual std::byte* host() const noexcept = 0;

    /// The largest power of two, up to `vector_alignment`, that divides the device's address for the memory.
    [[nodiscard]] virtual std::size_t alignment() const noexcept { return vector_alignment; }

    /// It tells when memory that was adopted is also another buffer's.
    [[nodiscard]] virtual Location location() const noexcept { return {this, 0}; }

    /// Some of the same bytes, which kernels take as a buffer of their own. This one came from `Context::allocate`, is
    /// not pinned, and outlives the part.
    [[nodiscard]] virtual std::unique_ptr<Buffer> part(std::size_t offset, std::size_t bytes) = 0;

    /// Hand shared memory, on which no work is pending, to the host and back. Both are done on return.
    virtual void begin_host_access() {}
    virtual void end_host_access() {}
};

}  // namespace yoke::backend
