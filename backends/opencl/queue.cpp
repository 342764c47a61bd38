#include "opencl/queue.hpp"

#include "base/rounding.hpp"
#include "opencl/buffer.hpp"
#include "opencl/event.hpp"
#include "opencl/image.hpp"
#include "opencl/program.hpp"

#include <algorithm>

namespace yoke::opencl {
namespace {

const cl::Buffer& memory_of(const backend::CopyEnd& end) {
    return static_cast<const Buffer*>(end.buffer)->handle();
}

backend::CopyEnd in_whole(const backend::CopyEnd& end) noexcept {
    return end.buffer != nullptr ? static_cast<const Buffer*>(end.buffer)->in_whole(end) : end;
}

bool has_room_for_padding(const backend::CopyEnd& end, const backend::Copy& copy) {
    return end.buffer == nullptr ||
           end.offset + copy.slices * end.slice_pitch <= query<std::size_t>(memory_of(end), CL_MEM_SIZE);
}

}  // namespace

cl_int CommandQueue::copy_flat(const backend::Copy& copy) const {
    const auto& [src, dest, bytes, rows, slices] = copy;
    if (src.buffer == nullptr) {
        return queue_.enqueueWriteBuffer(memory_of(dest), CL_FALSE, dest.offset, bytes, src.host + src.offset);
    }
    if (dest.buffer == nullptr) {
        return queue_.enqueueReadBuffer(memory_of(src), CL_FALSE, src.offset, bytes, dest.host + dest.offset);
    }
    return queue_.enqueueCopyBuffer(memory_of(src), memory_of(dest), src.offset, dest.offset, bytes);
}

cl_int CommandQueue::copy_box(const backend::Copy& copy) const {
    using Triple = std::array<std::size_t, 3>;
    const auto& [src, dest, width, rows, slices] = copy;
    const Triple extent{width, rows, slices};
    const Triple start{0, 0, 0};
    if (src.buffer == nullptr) {
        return queue_.enqueueWriteBufferRect(memory_of(dest), CL_FALSE, Triple{dest.offset, 0, 0}, start, extent,
                                             dest.row_pitch, dest.slice_pitch, src.row_pitch, src.slice_pitch,
                                             src.host + src.offset);
    }
    if (dest.buffer == nullptr) {
        return queue_.enqueueReadBufferRect(memory_of(src), CL_FALSE, Triple{src.offset, 0, 0}, start, extent,
                                            src.row_pitch, src.slice_pitch, dest.row_pitch, dest.slice_pitch,
                                            dest.host + dest.offset);
    }
    return queue_.enqueueCopyBufferRect(memory_of(src), memory_of(dest), Triple{src.offset, 0, 0},
                                        Triple{dest.offset, 0, 0}, extent, src.row_pitch, src.slice_pitch,
                                        dest.row_pitch, dest.slice_pitch);
}

void CommandQueue::copy(const backend::Copy& asked) {
    const backend::Copy copy{in_whole(asked.src), in_whole(asked.dest), asked.width, asked.rows, asked.slices};
    if (copy.flat()) return check(copy_flat(copy), "copying");
    if (has_room_for_padding(copy.src, copy) && has_room_for_padding(copy.dest, copy)) {
        return check(copy_box(copy), "copying a box");
    }
    // NVIDIA's driver wants the padding after the last slice and row to be in the buffer, so those go by themselves.
    backend::Copy first = copy;
    backend::Copy last = copy;
    if (copy.slices > 1) {
        --first.slices;
        last.slices = 1;
        for (backend::CopyEnd* end : {&last.src, &last.dest}) end->offset += first.slices * end->slice_pitch;
    } else {
        --first.rows;
        last.rows = 1;
        for (backend::CopyEnd* end : {&last.src, &last.dest}) end->offset += first.rows * end->row_pitch;
    }
    for (backend::Copy* part : {&first, &last}) {
        for (backend::CopyEnd* end : {&part->src, &part->dest}) {
            if (part->slices == 1) end->slice_pitch = part->rows * end->row_pitch;
        }
        this->copy(*part);
    }
}

void CommandQueue::copy_image(backend::Image& image, backend::Buffer& dense, const backend::ImageCopy& copy) {
    cl_mem texels = static_cast<Image&>(image).memory();
    const backend::CopyEnd end = in_whole({&dense});
    cl_mem buffer = memory_of(end)();
    const std::size_t* origin = copy.origin.data();
    const std::size_t* extent = copy.extent.data();
    check(copy.to_image
              ? clEnqueueCopyBufferToImage(queue_(), buffer, texels, end.offset, origin, extent, 0, nullptr, nullptr)
              : clEnqueueCopyImageToBuffer(queue_(), texels, buffer, origin, extent, end.offset, 0, nullptr, nullptr),
          "copying texels");
}

void CommandQueue::zero(backend::Buffer& buffer, std::size_t offset, std::size_t bytes) {
    const backend::CopyEnd start = in_whole({&buffer, nullptr, offset});
    const auto fill = [&](const auto& pattern, std::size_t begin, std::size_t end) {
        if (begin == end) return;
        check(queue_.enqueueFillBuffer(memory_of(start), pattern, begin, end - begin), "zeroing");
    };
    // NVIDIA's driver fills seven times as fast with a 16-byte pattern, which needs both ends aligned.
    const std::size_t end = start.offset + bytes;
    const auto [aligned_begin, aligned_end] = aligned_middle(start.offset, end, sizeof(cl_uint4));
    fill(cl_uchar{}, start.offset, aligned_begin);
    fill(cl_uint4{}, aligned_begin, aligned_end);
    fill(cl_uchar{}, aligned_end, end);
}

void CommandQueue::launch(backend::Kernel& kernel, const backend::Launch& launch) {
    static_cast<Kernel&>(kernel).launch(queue_(), launch);
}

std::unique_ptr<backend::Event> CommandQueue::marker() {
    cl::Event event;
    check(queue_.enqueueMarkerWithWaitList(nullptr, &event), "enqueueing a marker");
    flush();
    check_awaited();
    return std::make_unique<Event>(std::move(event));
}

void CommandQueue::wait_for(backend::Event& event) {
    // This throws for an event that has failed, behind which PoCL would never run the queue again.
    if (event.done()) return;
    const std::vector events{static_cast<Event&>(event).handle()};
    check(queue_.enqueueBarrierWithWaitList(&events), "ordering two queues");
    check_awaited();
    const std::scoped_lock lock{mutex_};
    awaited_.push_back(events.front());
}

/// On PoCL, clFinish and later markers succeed although an event failed and took the commands behind it along.
void CommandQueue::check_awaited() {
    const std::scoped_lock lock{mutex_};
    const auto pending = std::ranges::find_if(awaited_, [](const cl::Event& event) { return !Event{event}.done(); });
    awaited_.erase(awaited_.begin(), pending);
}

void CommandQueue::flush() {
    check_work(queue_.flush(), "flushing a queue");
}

void CommandQueue::finish() {
    if (quirks_.finish_ignores_flushed) marker()->wait();
    check_work(queue_.finish(), "waiting for a queue");
    check_awaited();
}

}  // namespace yoke::opencl
