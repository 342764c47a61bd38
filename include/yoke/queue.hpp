// Queues, which run work on a device in order.
#pragma once

#include <yoke/api.hpp>
#include <yoke/array.hpp>
#include <yoke/buffer.hpp>
#include <yoke/context.hpp>
#include <yoke/event.hpp>
#include <yoke/launch.hpp>
#include <yoke/program.hpp>
#include <yoke/texture.hpp>

#include <array>
#include <cstddef>
#include <span>
#include <string>

namespace yoke {
inline namespace v2 {

namespace detail {
class QueueState;
}

struct QueueOptions {
    bool profiling = false;  ///< Whether the queue's events carry times.
    std::string name{};      ///< Of the queue's track in the timeline that YOKE_TRACE asks for.
};

/// A box of bytes to copy, in 1 to 3 dimensions, and where it lies at each end.
struct Box {
    /// A pitch of 0 means tightly packed.
    struct Layout {
        std::size_t offset = 0;
        std::size_t row_pitch = 0;
        std::size_t slice_pitch = 0;
    };

    std::size_t width = 0;  ///< In bytes, as the offsets and pitches are.
    std::size_t rows = 1;
    std::size_t slices = 1;
    Layout src{};
    Layout dest{};
};

/// Runs its commands in order. Work on different queues is unordered unless `wait_for` orders it.
/// Any call may throw DeviceLost. One that throws InvalidArgument has enqueued nothing.
class YOKE_API CommandQueue {
public:
    explicit CommandQueue(const Context& context, const QueueOptions& options = {});

    [[nodiscard]] Context context() const noexcept;

    /// Enqueues a kernel; an empty grid enqueues nothing. Does not wait, and allocates nothing.
    /// Throws InvalidArgument if the arguments do not fit the parameters, or the grid does not fit the device.
    template <typename... Arguments>
        requires(!(std::convertible_to<const Arguments&, std::span<const Argument>> || ...))
    void launch(const Kernel& kernel, const Grid& grid, const Arguments&... arguments) const {
        launch(kernel, grid, std::array<Argument, sizeof...(Arguments)>{Argument{arguments}...});
    }
    void launch(const Kernel& kernel, const Grid& grid, std::span<const Argument> arguments) const;

    /// Enqueues a copy between any two arrays or views, which may overlap.
    /// Waits only if one end is ordinary host memory, or belongs to another context.
    /// Throws InvalidArgument unless the shapes and dtypes are equal.
    void copy(const Array& src, const Array& dest) const;

    /// The same between a texture and an array that has its shape and, for several components, a last axis for them.
    void copy(const Array& src, const Texture& dest) const;
    void copy(const Texture& src, const Array& dest) const;

    /// The same for a box of bytes. Throws InvalidArgument if it reaches outside either buffer.
    void copy(const Buffer& src, const Buffer& dest, const Box& box) const;

    /// Copies a box into any host memory, and waits. To read without waiting, `copy` to a pinned buffer.
    /// Throws as `copy` does.
    void read(const Buffer& src, std::span<std::byte> dest, const Box& box) const;

    /// Copies a box from any host memory, and waits. To write without waiting, `copy` from a pinned buffer.
    /// Throws as `copy` does.
    void write(std::span<const std::byte> src, const Buffer& dest, const Box& box) const;

    /// Enqueues the zeroing of a whole buffer. Waits only where `copy` would.
    void zero(const Buffer& buffer) const;

    /// An event that completes when the work enqueued so far has. Does not wait.
    [[nodiscard]] Event marker() const;

    /// Holds this queue's later work until the event completes. The host waits only for another context's event.
    void wait_for(const Event& event) const;

    /// Holds this queue's later work until the work enqueued so far on the buffer, by any queue, has ended. It may
    /// also be held for what those queues have enqueued since, so a pipeline should use markers. Does not wait.
    /// Throws InvalidArgument unless the buffer is of this context.
    void wait_for_work_on(const Buffer& buffer) const;

    /// Makes sure that the device starts on the work enqueued so far. Does not wait.
    void flush() const;

    /// Waits for the work enqueued so far.
    void finish(Wait how = Wait::spin) const;

    bool operator==(const CommandQueue&) const = default;

private:
    friend detail::Access;
    explicit CommandQueue(std::shared_ptr<detail::QueueState> state) noexcept : state_{std::move(state)} {}

    detail::Shared<detail::QueueState> state_;
};

}  // namespace v2
}  // namespace yoke
