// Making arrays, and the facts about them. Views and copies have files of their own.
#include <yoke/array.hpp>

#include "array/layout.hpp"
#include "backend/fail.hpp"
#include "memory/buffer_state.hpp"
#include "support/access.hpp"

#include <functional>
#include <numeric>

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
    return given ? Access::make<Array>(buffer, dtype, shape, strides, -reach.low) : Array{buffer, dtype, shape};
}

void require_count(const Array& array, std::size_t count) {
    if (count != static_cast<std::size_t>(array.size())) {
        fail("an array of shape {} has {} elements, but the host range has {}", array.shape().to_string(), array.size(),
             count);
    }
}

}  // namespace

Array::Array(const Context& context, DType dtype, const Shape& shape, const ArrayOptions& options)
    : Array{Buffer{context, checked_bytes(resolve_padding(shape, options.padded_shape), dtype),
                   options.memory.value_or(Memory::device)},
            dtype, shape, Placement{options.padded_shape}} {}

Array::Array(DType dtype, const Shape& shape) : Array{host_buffer(checked_bytes(shape, dtype)), dtype, shape} {}

Array::Array(const Buffer& buffer, DType dtype, const Shape& shape, const Placement& placement)
    : buffer_{buffer}, dtype_{dtype}, shape_{shape}, offset_{placement.offset} {
    const Shape padded = resolve_padding(shape, placement.padded_shape);
    const std::size_t needed = checked_bytes(padded, dtype);
    // A negative offset converts to one that is too large.
    if (needed > buffer.size() || static_cast<std::size_t>(offset_) > (buffer.size() - needed) / dtype.size) {
        fail("an array of shape {} and dtype {} needs {} bytes from element {} on, but the buffer has {}",
             padded.to_string(), dtype.name(), needed, offset_, buffer.size());
    }
    strides_ = row_major_strides(padded);
    padded_shape_ = padded;
}

Array::Array(const Buffer& buffer, DType dtype, const Shape& shape, const Strides& strides, std::int64_t offset)
    : buffer_{buffer}, dtype_{dtype}, shape_{shape}, strides_{strides}, offset_{offset} {}

Array Array::borrow(void* first, DType dtype, const Shape& shape, const std::optional<Strides>& strides) {
    return borrow_elements(first, dtype, shape, strides, true);
}

Array Array::borrow(const void* first, DType dtype, const Shape& shape, const std::optional<Strides>& strides) {
    return borrow_elements(first, dtype, shape, strides, false);
}

const Shape& Array::padded_shape() const {
    if (!padded_shape_) {
        if (contiguous()) return shape_;
        fail("a view of shape {} with strides {} has no padded shape", shape_.to_string(), strides_.to_string());
    }
    return *padded_shape_;
}

std::int64_t Array::size() const noexcept {
    return std::accumulate(shape_.begin(), shape_.end(), std::int64_t{1}, std::multiplies{});
}

bool Array::contiguous() const noexcept {
    std::int64_t dense = 1;
    for (std::size_t axis = rank(); axis-- > 0;) {
        const std::int64_t extent = shape_.begin()[axis];
        if (extent != 1 && strides_.begin()[axis] != dense) return size() == 0;
        dense *= extent;
    }
    return true;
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
    return borrow(first, dtype_, shape_);
}

Array Array::shaped(const void* first, std::size_t count) const {
    require_count(*this, count);
    return borrow(first, dtype_, shape_);
}

void Array::throw_bad_position(std::span<const std::int64_t> position) const {
    fail("the index {} is not in an array of shape {}", Shape{position}.to_string(), shape_.to_string());
}

}  // namespace v2
}  // namespace yoke
