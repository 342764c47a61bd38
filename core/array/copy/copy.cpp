// The public copies: their checks, and their translation into regions.
#include <yoke/queue.hpp>

#include "array/copy/host_copy.hpp"
#include "array/copy/transfer.hpp"
#include "array/copy/zero.hpp"
#include "base/access.hpp"
#include "base/fail.hpp"
#include "runtime/command/queue_state.hpp"
#include "runtime/memory/buffer_state.hpp"

namespace yoke {
inline namespace v2 {

using namespace detail;

namespace {

void require_no_host_access(const Array& array) {
    if (Access::state(array.buffer()).host_turns() != 0)
        fail("the array is shared memory whose host access is still open");
}

void require_writable(const Array& dest) {
    require_no_host_access(dest);
    if (!Access::state(dest.buffer()).writable()) fail("cannot write to an array that borrows const memory");
    // Each byte is written once if every axis steps over all of the smaller ones. Borrowed strides, broadcasts and
    // sliding windows can fail.
    if (dest.size() != 0 && !is_shift(simplify(region_of(dest, dest), End::dest))) {
        fail("cannot write to an array of shape {} whose strides {} repeat or interleave its elements",
             dest.shape().to_string(), dest.strides().to_string());
    }
}

/// One end of a box, as an array of bytes.
Array box_view(const Buffer& buffer, const Box& box, const Box::Layout& layout, std::string_view end) {
    const auto multiply = [](std::size_t a, std::size_t b) { return b != 0 && a > SIZE_MAX / b ? SIZE_MAX : a * b; };
    const std::size_t row_pitch = layout.row_pitch != 0 ? layout.row_pitch : box.width;
    const std::size_t slice_bytes = multiply(row_pitch, box.rows);
    const std::size_t slice_pitch = layout.slice_pitch != 0 ? layout.slice_pitch : slice_bytes;
    if (row_pitch < box.width) fail("the {}'s row pitch {} is less than the width {}", end, row_pitch, box.width);
    if (slice_pitch < slice_bytes) {
        fail("the {}'s slice pitch {} is less than {} rows of pitch {}", end, slice_pitch, box.rows, row_pitch);
    }
    if (box.width == 0 || box.rows == 0 || box.slices == 0) return {buffer, dtype<std::byte>, {0}};

    std::size_t room = buffer.size();
    for (const std::size_t part :
         {layout.offset, multiply(box.slices - 1, slice_pitch), multiply(box.rows - 1, row_pitch), box.width}) {
        if (part > room) {
            fail("a box of {} x {} x {} bytes at offset {} with pitches {} and {} reaches past the {}'s {} bytes",
                 box.width, box.rows, box.slices, layout.offset, row_pitch, slice_pitch, end, buffer.size());
        }
        room -= part;
    }
    return Access::make<Array>(
        buffer, Layout{{box.slices, box.rows, box.width}, {slice_pitch, row_pitch, 1}, to_int64(layout.offset)},
        dtype<std::byte>);
}

}  // namespace

void CommandQueue::copy(const Array& src, const Array& dest) const {
    if (src.shape() != dest.shape()) {
        fail("cannot copy an array of shape {} to one of shape {}", src.shape().to_string(), dest.shape().to_string());
    }
    if (src.dtype() != dest.dtype()) {
        fail("cannot copy an array of dtype {} to one of dtype {}", src.dtype().name(), dest.dtype().name());
    }
    require_no_host_access(src);
    require_writable(dest);
    state_->context()->health().require();
    if (src.size() != 0) transfer(*this, src.buffer(), dest.buffer(), region_of(src, dest));
}

void CommandQueue::copy(const Buffer& src, const Buffer& dest, const Box& box) const {
    copy(box_view(src, box, box.src, "source"), box_view(dest, box, box.dest, "destination"));
}

void CommandQueue::read(const Buffer& src, std::span<std::byte> dest, const Box& box) const {
    copy(src, borrowed_buffer(dest.data(), dest.size(), true), box);
}

void CommandQueue::write(std::span<const std::byte> src, const Buffer& dest, const Box& box) const {
    copy(borrowed_buffer(src.data(), src.size(), false), dest, box);
}

void CommandQueue::zero(const Buffer& buffer) const {
    Array{buffer, dtype<std::byte>, {buffer.size()}}.zero(*this);
}

void Array::set(const CommandQueue& queue, const Array& src) const {
    Access::state(queue).require_not_recording("set or get, which waits,");
    queue.copy(src, *this);
    if (memory() != Memory::host && src.memory() != Memory::host) queue.finish();
}

Array Array::get(const CommandQueue& queue) const {
    Array result{dtype_, shape()};
    get(queue, result);
    return result;
}

void Array::zero(const CommandQueue& queue) const {
    if (place_of(buffer_, queue) == Place::foreign) fail("cannot zero an array of another context than the queue's");
    require_writable(*this);
    Access::state(queue).context()->health().require();
    if (size() != 0) zero_region(queue, buffer_, region_of(*this, *this));
}

}  // namespace v2
}  // namespace yoke
