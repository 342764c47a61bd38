// Making buffers, arrays and views. Copies have a folder of their own.
#include <yoke/array.hpp>
#include <yoke/queue.hpp>

#include "base/access.hpp"
#include "base/fail.hpp"
#include "layout/layout.hpp"
#include "layout/views.hpp"
#include "runtime/memory/buffer_state.hpp"

namespace yoke {
inline namespace v2 {

using namespace detail;

namespace {

Array borrow_elements(const void* first, DType dtype, const Shape& shape, const std::optional<Strides>& given,
                      bool writable) {
    if (checked_bytes(shape, dtype) != 0 && first == nullptr) fail("cannot borrow the memory at a null pointer");
    const Strides strides = given ? *given : row_major_strides(shape);
    const Reach reach = checked_reach(shape, strides, dtype);
    const std::byte* start = static_cast<const std::byte*>(first) + reach.low * static_cast<std::int64_t>(dtype.size);
    const Buffer buffer =
        borrowed_buffer(start, static_cast<std::size_t>(reach.high - reach.low) * dtype.size, writable);
    return given ? Access::make<Array>(buffer, Layout{shape, strides, -reach.low}, dtype) : Array{buffer, dtype, shape};
}

void require_count(const Array& array, std::size_t count) {
    if (count != static_cast<std::size_t>(array.size())) {
        fail("an array of shape {} has {} elements, but the host range has {}", array.shape().to_string(), array.size(),
             count);
    }
}

}  // namespace

Buffer::Buffer(const Context& context, std::size_t bytes, Memory memory)
    : state_{memory == Memory::host ? Access::shared(host_buffer(bytes))
                                    : std::make_shared<BufferState>(Access::shared(context), bytes, memory)} {
    if (memory != Memory::shared || bytes == 0) return;
    // Zeroed by the device, the pages start out where kernels want them.
    const CommandQueue queue{context, {.name = "new shared memory"}};
    queue.zero(*this);
    queue.finish();
}

Array::Array(const Context& context, DType dtype, const Shape& shape, const ArrayOptions& options)
    : Array{Buffer{context, checked_bytes(resolve_padding(shape, options.padded_shape), dtype),
                   options.memory.value_or(Memory::device)},
            dtype, shape, Placement{options.padded_shape}} {}

Array::Array(DType dtype, const Shape& shape) : Array{host_buffer(checked_bytes(shape, dtype)), dtype, shape} {}

Array::Array(const Buffer& buffer, DType dtype, const Shape& shape, const Placement& placement)
    : buffer_{buffer}, dtype_{dtype}, layout_{shape, {}, placement.offset} {
    if (placement.strides) {
        take_strides(placement);
        return;
    }
    const Shape padded = resolve_padding(shape, placement.padded_shape);
    const std::size_t needed = checked_bytes(padded, dtype);
    // A negative offset converts to one that is too large.
    if (needed > buffer.size() || static_cast<std::size_t>(layout_.offset) > (buffer.size() - needed) / dtype.size) {
        fail("an array of shape {} and dtype {} needs {} bytes from element {} on, but the buffer has {}",
             padded.to_string(), dtype.name(), needed, layout_.offset, buffer.size());
    }
    layout_.strides = row_major_strides(padded);
    padded_shape_ = padded;
    owns_padding_ = true;
}

void Array::take_strides(const Placement& placement) {
    if (placement.padded_shape.rank() != 0) fail("a placement can have strides or a padded shape, but not both");
    const Reach reach = checked_reach(shape(), *placement.strides, dtype_);
    const std::int64_t room = to_int64(buffer_.size() / dtype_.size);
    if (layout_.offset < -reach.low || layout_.offset > room - reach.high) {
        fail("an array of shape {} with strides {} from element {} on reaches outside the {} elements of its buffer",
             shape().to_string(), placement.strides->to_string(), layout_.offset, room);
    }
    layout_.strides = *placement.strides;
}

Array::Array(const Buffer& buffer, const Layout& layout, DType dtype)
    : buffer_{buffer}, dtype_{dtype}, layout_{layout} {}

Array Array::borrow(void* first, DType dtype, const Shape& shape, const std::optional<Strides>& strides) {
    return borrow_elements(first, dtype, shape, strides, true);
}

Array Array::borrow(const void* first, DType dtype, const Shape& shape, const std::optional<Strides>& strides) {
    return borrow_elements(first, dtype, shape, strides, false);
}

const Shape& Array::padded_shape() const {
    if (!padded_shape_) {
        if (contiguous()) return layout_.shape;
        fail("a view of shape {} with strides {} has no padded shape", layout_.shape.to_string(),
             layout_.strides.to_string());
    }
    return *padded_shape_;
}

std::int64_t Array::size() const noexcept {
    return element_count(shape());
}

bool Array::contiguous() const noexcept {
    return is_contiguous(layout_);
}

Array Array::view(std::span<const Index> indices) const {
    Array part{buffer_, sliced(layout_, indices), dtype_};
    if (padded_shape_) part.padded_shape_ = padded_shape_of_slice(layout_, *padded_shape_, indices);
    return part;
}

Array Array::permute(const Shape& axes) const {
    const Layout layout = permuted(layout_, axes);
    return layout == layout_ ? *this : Array{buffer_, layout, dtype_};
}

Array Array::broadcast_to(const Shape& shape) const {
    checked_bytes(shape, dtype_);
    return shape == layout_.shape ? *this : Array{buffer_, broadcast(layout_, shape), dtype_};
}

Array Array::reshape(const Shape& shape) const {
    return shape == layout_.shape ? *this : Array{buffer_, reshaped(layout_, shape), dtype_};
}

Array Array::squeeze(const Shape& axes) const {
    return {buffer_, squeezed(layout_, axes), dtype_};
}

Array Array::sliding_windows(std::int64_t length, std::int64_t axis) const {
    const Layout windows = windowed(layout_, length, axis);
    checked_bytes(windows.shape, dtype_);
    return {buffer_, windows, dtype_};
}

Array Array::reinterpret(DType dtype) const {
    if (dtype.size != dtype_.size) return {buffer_, reinterpreted(layout_, dtype_, dtype), dtype};
    Array result = *this;
    result.dtype_ = dtype;
    return result;
}

Array Array::complex_part(std::int64_t part) const {
    if (dtype_.kind != DType::Kind::complex) fail("an array of {} has no real and imaginary parts", dtype_.name());
    Layout parts{layout_.shape, {}, size() == 0 ? 0 : 2 * layout_.offset + part};
    for (const std::int64_t stride : layout_.strides) parts.strides.push_back(2 * stride);
    return {buffer_, parts, DType{DType::Kind::real, dtype_.size / 2}};
}

void Array::require(DType dtype, Reader reader) const {
    if (dtype != dtype_) fail("the array's dtype is {}, not {}", dtype_.name(), dtype.name());
    if (reader == Reader::device ? !on_device(memory()) : memory() == Memory::device || memory() == Memory::shared) {
        fail("a {} cannot be in {} memory", reader == Reader::device ? "DeviceArray" : "HostArray", name(memory()));
    }
    if (reader == Reader::writing_host && !Access::state(buffer_).writable()) {
        fail("the array borrows const memory, so a HostArray of it needs a const element type");
    }
}

Array Array::shaped(void* first, std::size_t count) const {
    require_count(*this, count);
    return borrow(first, dtype_, layout_.shape);
}

Array Array::shaped(const void* first, std::size_t count) const {
    require_count(*this, count);
    return borrow(first, dtype_, layout_.shape);
}

void Array::throw_bad_position(std::span<const std::int64_t> position) const {
    fail("the index {} is not in an array of shape {}", Shape{position}.to_string(), layout_.shape.to_string());
}

}  // namespace v2
}  // namespace yoke
