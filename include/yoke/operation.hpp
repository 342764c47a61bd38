// Work that declares the arrays it needs.
#pragma once

#include <yoke/api.hpp>
#include <yoke/device_array.hpp>
#include <yoke/dimension.hpp>
#include <yoke/queue.hpp>
#include <yoke/slot.hpp>

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace yoke {
inline namespace v2 {

namespace detail {
struct OperationState;
}

/// A queue, named slots, and work on the arrays in them. A subclass adds slots in its constructor and overrides
/// `enqueue`. It belongs to one thread at a time. A wrong name throws InvalidArgument, which lists the right ones.
class YOKE_API Operation {
public:
    Operation(const Operation&) = delete;
    Operation& operator=(const Operation&) = delete;
    virtual ~Operation();

    [[nodiscard]] const CommandQueue& queue() const noexcept { return queue_; }

    /// A child's slots are named "child:slot".
    [[nodiscard]] Slot slot(std::string_view name) const;
    [[nodiscard]] std::vector<std::string> slot_names() const;

    /// As `Slot::bind`.
    void bind(std::string_view name, const Array& array) { slot(name).bind(array); }

    /// The array that is bound to a slot. Throws InvalidArgument if there is none, or it does not hold `T`.
    [[nodiscard]] Array array(std::string_view name) const;
    template <typename T>
    [[nodiscard]] DeviceArray<T> array(std::string_view name) const {
        return DeviceArray<T>{typed_array(name, dtype<T>)};
    }

    /// The memory that all the slots need, bound or not, counting once what they share.
    /// Throws InvalidArgument if it overflows.
    [[nodiscard]] std::size_t required_bytes() const;

    /// Gives each unbound slot a new array. Waits only to zero shared memory. Throws OutOfMemory or Unsupported.
    void allocate();

    /// Calls `allocate`, and then enqueues the work without waiting for it. Throws what either does.
    void run();

protected:
    explicit Operation(const CommandQueue& queue);

    /// Adds a slot whose axes are a Shape, or a list of sizes and Dimensions. Throws InvalidArgument if the name is
    /// taken, or is not 1 to 200 bytes with no colon or control character.
    Slot add_slot(std::string_view name, DType dtype, const detail::Axes& axes);
    template <typename T>
    Slot add_slot(std::string_view name, const detail::Axes& axes) {
        return add_slot(name, dtype<T>, axes);
    }

private:
    friend class Sequence;
    friend detail::OperationState;

    /// Puts the work on `queue()`. Every slot is bound.
    virtual void enqueue() = 0;

    [[nodiscard]] const Array& typed_array(std::string_view name, DType dtype) const;

    CommandQueue queue_;
    std::unique_ptr<detail::OperationState> state_;
};

}  // namespace v2
}  // namespace yoke
