// Raw memory.
#pragma once

#include <yoke/api.hpp>
#include <yoke/context.hpp>
#include <yoke/memory.hpp>

#include <cstddef>
#include <span>

namespace yoke {
inline namespace v2 {

namespace detail {
class BufferState;
}

/// A run of bytes with no type or shape. Work that is queued on it keeps the memory safe after the last handle dies.
class YOKE_API Buffer {
public:
    /// Allocates memory, which is uninitialised unless it is shared. Throws OutOfMemory or Unsupported.
    Buffer(const Context& context, std::size_t bytes, Memory memory = Memory::device);

    [[nodiscard]] std::size_t size() const noexcept;
    [[nodiscard]] Memory memory() const noexcept;

    /// The widest vector, in bytes, that a kernel can load from the start: 16, unless others allocated the memory.
    [[nodiscard]] std::size_t alignment() const noexcept;

    /// Throws InvalidArgument for `Memory::host`.
    [[nodiscard]] Context context() const;

    /// The bytes, as the host sees them. Does not wait. Throws InvalidArgument for device or shared memory.
    [[nodiscard]] std::span<std::byte> host() const;

    bool operator==(const Buffer&) const = default;

private:
    friend detail::Access;
    explicit Buffer(std::shared_ptr<detail::BufferState> state) noexcept : state_{std::move(state)} {}

    detail::Shared<detail::BufferState> state_;
};

}  // namespace v2
}  // namespace yoke
