// Typed arrays that kernels can use.
#pragma once

#include <yoke/array.hpp>
#include <yoke/host_array.hpp>
#include <yoke/queue.hpp>

#include <span>

namespace yoke {
inline namespace v2 {

/// An Array of `T` that the device can address.
template <typename T>
class DeviceArray : public detail::Viewable<DeviceArray, T> {
public:
    /// Allocates an array, uninitialised unless it is in shared memory. Throws InvalidArgument, OutOfMemory or
    /// Unsupported.
    DeviceArray(const Context& context, const Shape& shape, const ArrayOptions& options = {})
        : DeviceArray{Array{context, yoke::dtype<T>, shape, options}} {}

    /// An array over existing memory. Throws InvalidArgument if it does not fit, or the device cannot address it.
    DeviceArray(const Buffer& buffer, const Shape& shape, const Placement& placement = {})
        : DeviceArray{Array{buffer, yoke::dtype<T>, shape, placement}} {}

    /// The same elements, typed. Throws InvalidArgument if they are not `T`, or the device cannot address them.
    explicit DeviceArray(const Array& array) : DeviceArray::Viewable{array} {
        this->require(yoke::dtype<T>, Array::Reader::device);
    }

    /// A new array with the elements of `src`, which may be anywhere. Waits. Throws as allocating and `set` do.
    static DeviceArray copy_of(const CommandQueue& queue, const Array& src, const ArrayOptions& options = {}) {
        DeviceArray array{queue.context(), src.shape(), options};
        array.set(queue, src);
        return array;
    }

    /// A new array with one value throughout. Waits. Throws as allocating does.
    static DeviceArray full(const CommandQueue& queue, const Shape& shape, const T& value,
                            const ArrayOptions& options = {}) {
        return copy_of(queue, copy_of(queue, Array::borrow(&value, yoke::dtype<T>, {})).broadcast_to(shape), options);
    }

    /// As `Array::host_access`.
    [[nodiscard]] HostArray<T> host_access(const CommandQueue& queue) const {
        return HostArray<T>{Array::host_access(queue)};
    }

    /// Copies `src` into this array, and waits. Throws as `CommandQueue::copy` does.
    void set(const CommandQueue& queue, const Array& src) const { Array::set(queue, src); }

    /// Copies `size()` values, in row-major order, into this array, and waits. Throws InvalidArgument.
    void set(const CommandQueue& queue, std::span<const T> values) const {
        Array::set(queue, this->shaped(values.data(), values.size()));
    }

    /// Copies this array into `dest`, and waits. Throws as `CommandQueue::copy` does.
    void get(const CommandQueue& queue, const Array& dest) const { Array::get(queue, dest); }

    /// Copies this array, in row-major order, into `size()` values, and waits. Throws InvalidArgument.
    void get(const CommandQueue& queue, std::span<T> values) const {
        Array::get(queue, this->shaped(values.data(), values.size()));
    }

    /// Copies this array into a new, contiguous one in ordinary host memory, and waits.
    [[nodiscard]] HostArray<T> get(const CommandQueue& queue) const { return HostArray<T>{Array::get(queue)}; }
};

}  // namespace v2
}  // namespace yoke
