// Fields with ghost cells, for stencils and domain decomposition.
#pragma once

#include <yoke/api.hpp>
#include <yoke/device_array.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace yoke {
inline namespace v2 {

/// An end of an axis.
enum class Side : std::uint8_t { low, high };

namespace detail {

/// The part of HaloArray that does not depend on the element type.
class YOKE_API Halo {
public:
    Halo(const CommandQueue& queue, DType dtype, const Shape& shape, const Shape& halo, const ArrayOptions& options);

    void set(const CommandQueue& queue, const Array& values) const;
    void set(const CommandQueue& queue, const void* values, std::size_t count) const;

    [[nodiscard]] const Shape& shape() const noexcept { return shape_; }
    [[nodiscard]] const Shape& halo() const noexcept { return halo_; }
    [[nodiscard]] const Array& whole() const noexcept { return whole_; }
    [[nodiscard]] Array interior() const;
    [[nodiscard]] Array region(const Shape& start, const Shape& extents) const;
    [[nodiscard]] Array strip(std::size_t axis, Side side, bool ghost) const;

private:
    Shape shape_;
    Shape halo_;
    Array whole_;
};

}  // namespace detail

/// A device array of 1 to 3 axes whose interior has `halo[axis]` ghost cells on each side of each axis.
/// Each part is a view: `set` and `get` on one wait, and `CommandQueue::copy` does not.
template <typename T>
class HaloArray {
public:
    /// Allocates the array, and enqueues its zeroing. `shape` is the interior's, and `options.padded_shape` the
    /// whole's. Throws InvalidArgument or OutOfMemory.
    HaloArray(const CommandQueue& queue, const Shape& shape, const Shape& halo, const ArrayOptions& options = {})
        : layout_{queue, dtype<T>, shape, halo, options} {}

    /// The same, and then `set(queue, values)`.
    HaloArray(const CommandQueue& queue, const Shape& shape, const Shape& halo, const Array& values,
              const ArrayOptions& options = {})
        : HaloArray{queue, shape, halo, options} {
        set(queue, values);
    }
    HaloArray(const CommandQueue& queue, const Shape& shape, const Shape& halo, std::span<const T> values,
              const ArrayOptions& options = {})
        : HaloArray{queue, shape, halo, options} {
        set(queue, values);
    }

    /// Copies values into the interior or the whole, whichever they fit, and waits. Throws InvalidArgument.
    void set(const CommandQueue& queue, const Array& values) const { layout_.set(queue, values); }
    void set(const CommandQueue& queue, std::span<const T> values) const {
        layout_.set(queue, values.data(), values.size());
    }

    /// The interior's.
    [[nodiscard]] const Shape& shape() const noexcept { return layout_.shape(); }
    [[nodiscard]] const Shape& halo() const noexcept { return layout_.halo(); }

    /// Elements from one row of the whole to the next. Rows are padded to whole cache lines.
    [[nodiscard]] std::int64_t pitch() const { return layout_.whole().padded_shape()[shape().rank() - 1]; }

    /// The interior with its ghost cells. This is the array to pass to a kernel.
    [[nodiscard]] DeviceArray<T> whole() const { return DeviceArray<T>{layout_.whole()}; }

    [[nodiscard]] DeviceArray<T> interior() const { return DeviceArray<T>{layout_.interior()}; }

    /// Any box. `start` counts from the interior's first cell, so it is negative in the low halo.
    /// Throws InvalidArgument if the box leaves the whole.
    [[nodiscard]] DeviceArray<T> region(const Shape& start, const Shape& extents) const {
        return DeviceArray<T>{layout_.region(start, extents)};
    }

    /// The interior cells that a neighbour needs. Like a ghost strip, it spans the whole of the other axes, so an
    /// exchange along one axis after another fills the corners.
    /// Throws InvalidArgument if there is no such axis, or if its halo is wider than its interior.
    [[nodiscard]] DeviceArray<T> edge(std::size_t axis, Side side) const {
        return DeviceArray<T>{layout_.strip(axis, side, false)};
    }

    /// The cells that hold a neighbour's edge. Throws InvalidArgument if there is no such axis.
    [[nodiscard]] DeviceArray<T> ghost(std::size_t axis, Side side) const {
        return DeviceArray<T>{layout_.strip(axis, side, true)};
    }

private:
    detail::Halo layout_;
};

}  // namespace v2
}  // namespace yoke
