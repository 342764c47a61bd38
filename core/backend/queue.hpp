#pragma once

#include "backend/buffer.hpp"
#include "backend/event.hpp"
#include "backend/image.hpp"
#include "backend/interface.hpp"
#include "backend/program.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

namespace yoke::backend {

/// The most arguments in one launch, so that everyone can pack them on the stack.
inline constexpr std::size_t max_arguments = 128;

/// The largest pitch that CUDA accepts.
inline constexpr std::int64_t max_pitch = INT32_MAX;

/// One end of a copy: a buffer that the device can address, or else host memory.
struct CopyEnd {
    Buffer* buffer = nullptr;
    std::byte* host = nullptr;
    std::size_t offset = 0;
    std::size_t row_pitch = 0;    ///< At least the width, and at most `max_pitch` if there are several rows.
    std::size_t slice_pitch = 0;  ///< A multiple of `row_pitch`, and at least `rows` of them.
};

/// A box of bytes, never empty. At least one end is a buffer, and both are the same one only in a flat copy.
struct Copy {
    CopyEnd src;
    CopyEnd dest;
    std::size_t width = 0;
    std::size_t rows = 1;
    std::size_t slices = 1;

    [[nodiscard]] bool flat() const noexcept { return rows == 1 && slices == 1; }
};

/// One argument. It has no initialisers, so that an array of them on the stack costs nothing.
struct Value {
    enum class Kind : std::uint8_t { bytes, buffer, image, local };

    Kind kind;
    const void* data;  ///< The bytes, or the Buffer or Image as an Interface. Null for an absent or empty array.
    std::size_t size;  ///< Of the bytes, or of the local memory.

    /// The backend's own object, for a value that is one.
    template <typename Object>
    [[nodiscard]] const Object& as() const noexcept {
        return static_cast<const Object&>(*static_cast<const Interface*>(data));
    }
};

struct Launch {
    std::array<std::size_t, 3> groups;  ///< None is 0.
    std::array<std::size_t, 3> local;
    std::span<const Value> arguments;
};

class CommandQueue;

/// Puts copies, zeroings, launches and FFTs on the queue that it is given.
using Commands = std::function<void(CommandQueue&)>;

/// One command of a graph.
struct GraphNode {
    Commands put;                        ///< It may be kept, and called for as long as the graph is launched.
    std::span<const std::size_t> after;  ///< The earlier nodes that must end before this one starts.
    /// It waits for just one node, and both are launches of early forms. So it may start as soon as that one has.
    bool starts_early = false;
};

/// Commands that the driver takes in one call. Core keeps what they use alive until its last launch has ended.
class Graph : public Interface {
public:
    /// On any queue of the context.
    virtual void launch(CommandQueue& queue) = 0;
};

/// Runs commands in order. Only `finish` waits.
class CommandQueue : public Interface {
public:
    virtual void copy(const Copy& copy) = 0;
    virtual void zero(Buffer& buffer, std::size_t offset, std::size_t bytes) = 0;
    virtual void launch(Kernel& kernel, const Launch& launch) = 0;

    /// Only for a backend whose devices have textures.
    virtual void copy_image(Image& /*image*/, Buffer& /*dense*/, const ImageCopy& /*copy*/) {}

    /// Runs nothing, and leaves this queue alone. Null if the backend has no graphs.
    [[nodiscard]] virtual std::unique_ptr<Graph> make_graph(std::span<const GraphNode> /*nodes*/) { return nullptr; }

    /// The event completes without any further call on the queue.
    [[nodiscard]] virtual std::unique_ptr<Event> marker() = 0;

    virtual void wait_for(Event& event) = 0;
    virtual void flush() = 0;
    virtual void finish() = 0;
};

}  // namespace yoke::backend
