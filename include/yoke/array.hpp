// The array type whose dtype is known at run time. DeviceArray and HostArray are typed shells over it.
#pragma once

#include <yoke/api.hpp>
#include <yoke/buffer.hpp>
#include <yoke/context.hpp>
#include <yoke/dtype.hpp>
#include <yoke/shape.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace yoke {
inline namespace v2 {

class CommandQueue;

/// How to allocate an array.
struct ArrayOptions {
    Shape padded_shape{};            ///< The extents in memory, each at least the shape's. By default the shape.
    std::optional<Memory> memory{};  ///< By default `device`, or `pinned` for a HostArray.
};

/// Where an array lies in a buffer.
struct Placement {
    Shape padded_shape{};              ///< The extents in memory, each at least the shape's. By default the shape.
    std::int64_t offset = 0;           ///< Elements before element (0, 0, ...).
    std::optional<Strides> strides{};  ///< For any other layout, in place of `padded_shape`.
};

/// A handle to a row-major array, or to a view of one, in any kind of memory.
/// Copying the handle shares the elements, and a const handle does not make them const.
class YOKE_API Array {
public:
    /// Allocates an array, uninitialised unless it is in shared memory. Throws InvalidArgument, OutOfMemory or
    /// Unsupported.
    Array(const Context& context, DType dtype, const Shape& shape, const ArrayOptions& options = {});

    /// Allocates an uninitialised array in ordinary host memory. Throws InvalidArgument or OutOfMemory.
    Array(DType dtype, const Shape& shape);

    /// An array over existing memory. Throws InvalidArgument if it does not fit.
    Array(const Buffer& buffer, DType dtype, const Shape& shape, const Placement& placement = {});

    /// An array over host memory that the caller owns and keeps alive, dense unless `strides` are given.
    /// `first` is element (0, 0, ...). If it points to const, nothing can be copied into the array.
    /// Throws InvalidArgument.
    static Array borrow(void* first, DType dtype, const Shape& shape, const std::optional<Strides>& strides = {});
    static Array borrow(const void* first, DType dtype, const Shape& shape, const std::optional<Strides>& strides = {});

    [[nodiscard]] DType dtype() const noexcept { return dtype_; }
    [[nodiscard]] const Shape& shape() const noexcept { return layout_.shape; }
    [[nodiscard]] std::size_t rank() const noexcept { return layout_.shape.rank(); }
    [[nodiscard]] const Strides& strides() const noexcept { return layout_.strides; }
    [[nodiscard]] const Buffer& buffer() const noexcept { return buffer_; }
    [[nodiscard]] Memory memory() const noexcept { return buffer_.memory(); }

    /// The extents in memory. Throws InvalidArgument for a view that steps, reverses or reorders; use `strides`.
    [[nodiscard]] const Shape& padded_shape() const;

    /// Elements from the start of the buffer to element (0, 0, ...).
    [[nodiscard]] std::int64_t offset() const noexcept { return layout_.offset; }

    /// The number of elements, without padding.
    [[nodiscard]] std::int64_t size() const noexcept;

    /// `size()` elements, in bytes.
    [[nodiscard]] std::size_t bytes() const noexcept { return static_cast<std::size_t>(size()) * dtype_.size; }

    /// Whether the elements follow one another in row-major order, with no gaps.
    [[nodiscard]] bool contiguous() const noexcept;

    /// NumPy's `array[indices...]`, sharing the elements. Throws InvalidArgument.
    template <std::convertible_to<Index>... Indices>
    [[nodiscard]] Array view(const Indices&... indices) const {
        return view(std::span<const Index>{std::array<Index, sizeof...(Indices)>{Index{indices}...}});
    }
    [[nodiscard]] Array view(std::span<const Index> indices) const;

    /// NumPy's `array.transpose(axes)`, sharing the elements. Throws InvalidArgument.
    [[nodiscard]] Array permute(const Shape& axes) const;

    /// The same elements in another shape, of which one extent may be -1 for whatever is left. It never copies.
    /// Throws InvalidArgument if the count differs, or if no strides can give that shape, as for padded rows made flat.
    [[nodiscard]] Array reshape(const Shape& shape) const;

    /// The same elements without these axes of extent 1, or without all such. Throws InvalidArgument.
    [[nodiscard]] Array squeeze(const Shape& axes = {}) const;

    /// NumPy's `sliding_window_view`: each run of `length` elements along `axis` becomes a new last axis. Windows
    /// share elements, so they cannot be written. Throws InvalidArgument.
    [[nodiscard]] Array sliding_windows(std::int64_t length, std::int64_t axis = -1) const;

    /// The same bytes as elements of another dtype. If that has another size, the last axis grows or shrinks.
    /// Throws InvalidArgument unless that axis is dense, and holds whole elements at multiples of the new size.
    [[nodiscard]] Array reinterpret(DType dtype) const;

    /// The real or the imaginary parts, as a view that can be written. Throws InvalidArgument unless it is complex.
    [[nodiscard]] Array real() const { return complex_part(0); }
    [[nodiscard]] Array imag() const { return complex_part(1); }

    /// NumPy's `broadcast_to`: a view that repeats elements, and so cannot be written. Throws InvalidArgument.
    [[nodiscard]] Array broadcast_to(const Shape& shape) const;

    /// The host's view of an array in shared memory, after waiting for `queue` and for the array's work on every
    /// other. Until the last handle to that view dies, using the buffer on the device throws InvalidArgument.
    /// Throws InvalidArgument for other memory or another context's queue.
    [[nodiscard]] Array host_access(const CommandQueue& queue) const;

    /// Copies `src` into this array, and waits. Throws as `CommandQueue::copy` does.
    void set(const CommandQueue& queue, const Array& src) const;

    /// Copies this array into `dest`, and waits. Throws as `CommandQueue::copy` does.
    void get(const CommandQueue& queue, const Array& dest) const { dest.set(queue, *this); }

    /// Copies this array into a new, contiguous one in ordinary host memory, and waits.
    [[nodiscard]] Array get(const CommandQueue& queue) const;

    /// Enqueues the zeroing of the elements, but not of the padding. Waits only where `CommandQueue::copy` would.
    /// Throws InvalidArgument for another context's array, or one that cannot be written.
    void zero(const CommandQueue& queue) const;

protected:
    enum class Reader : std::uint8_t { device, host, writing_host };

    /// Throws InvalidArgument unless the elements have this type, and the reader can address them.
    void require(DType dtype, Reader reader) const;

    /// Elements that the caller owns, in this array's shape. Throws InvalidArgument if `count` is not `size()`.
    [[nodiscard]] Array shaped(void* first, std::size_t count) const;
    [[nodiscard]] Array shaped(const void* first, std::size_t count) const;

    /// Copies the elements of a host array, in row-major order.
    void gather(void* dest) const;

    /// Elements from element (0, 0, ...) to the one at `position`. Throws InvalidArgument.
    template <std::size_t Rank>
    [[nodiscard]] std::int64_t locate(const std::array<std::int64_t, Rank>& position) const {
        if (Rank != rank()) throw_bad_position(position);
        std::int64_t distance = 0;
        for (std::size_t axis = 0; axis != Rank; ++axis) {
            const std::int64_t extent = layout_.shape.begin()[axis];
            const std::int64_t index = position[axis] < 0 ? position[axis] + extent : position[axis];
            if (index < 0 || index >= extent) throw_bad_position(position);
            distance += index * layout_.strides.begin()[axis];
        }
        return distance;
    }

private:
    friend detail::Access;
    Array(const Buffer& buffer, const detail::Layout& layout, DType dtype);
    void take_strides(const Placement& placement);
    [[nodiscard]] Array complex_part(std::int64_t part) const;
    [[noreturn]] void throw_bad_position(std::span<const std::int64_t> position) const;

    Buffer buffer_;
    DType dtype_;
    detail::Layout layout_;
    std::optional<Shape> padded_shape_;  // Empty when the strides are not those of a padded row-major array.
    bool owns_padding_ = false;          // False for a view, whose gaps may hold other views' elements.
};

namespace detail {

/// The type of a complex number's parts, which are const if it is.
template <typename T>
using PartOf = std::conditional_t<std::is_const_v<T>, const typename T::value_type, typename T::value_type>;

/// Gives a typed shell, such as `DeviceArray<T>`, views of its own kind.
template <template <typename> class Shell, typename T>
class Viewable : public Array {
public:
    template <typename... Indices>
    [[nodiscard]] Shell<T> view(const Indices&... indices) const {
        return Shell<T>{Array::view(indices...)};
    }
    [[nodiscard]] Shell<T> permute(const Shape& axes) const { return Shell<T>{Array::permute(axes)}; }
    [[nodiscard]] Shell<T> reshape(const Shape& shape) const { return Shell<T>{Array::reshape(shape)}; }
    [[nodiscard]] Shell<T> squeeze(const Shape& axes = {}) const { return Shell<T>{Array::squeeze(axes)}; }
    [[nodiscard]] Shell<T> sliding_windows(std::int64_t length, std::int64_t axis = -1) const {
        return Shell<T>{Array::sliding_windows(length, axis)};
    }
    [[nodiscard]] auto real() const { return Shell<PartOf<T>>{Array::real()}; }
    [[nodiscard]] auto imag() const { return Shell<PartOf<T>>{Array::imag()}; }

protected:
    explicit Viewable(const Array& array) : Array{array} {}
};

}  // namespace detail
}  // namespace v2
}  // namespace yoke
