#include "cuda/queue.hpp"

#include "cuda/buffer.hpp"
#include "cuda/event.hpp"
#include "cuda/graph.hpp"
#include "cuda/image.hpp"
#include "cuda/program.hpp"

#include <optional>

namespace yoke::cuda {
namespace {

/// Offsets are folded into the addresses, because the 3-D copy limits its own to the pitch.
struct Location {
    CUmemorytype type;
    CUdeviceptr device;
    void* host;
};

Location locate(const backend::CopyEnd& end) {
    if (end.buffer == nullptr) return {CU_MEMORYTYPE_HOST, 0, end.host + end.offset};
    return {CU_MEMORYTYPE_DEVICE, static_cast<Buffer*>(end.buffer)->address() + end.offset, nullptr};
}

CUresult copy_flat(const Location& src, const Location& dest, std::size_t bytes, CUstream stream) {
    if (src.host != nullptr) return cu.MemcpyHtoDAsync(dest.device, src.host, bytes, stream);
    if (dest.host != nullptr) return cu.MemcpyDtoHAsync(dest.host, src.device, bytes, stream);
    return cu.MemcpyDtoDAsync(dest.device, src.device, bytes, stream);
}

}  // namespace

CommandQueue::CommandQueue(CUcontext context, bool profiling) : context_{context}, profiling_{profiling} {
    const Current current{context_};
    check(cu.StreamCreate(&stream_, CU_STREAM_NON_BLOCKING), "creating a stream");
}

CommandQueue::~CommandQueue() {
    if (!owned_) return;
    const Current current{context_};
    cu.StreamDestroy(stream_);
}

void CommandQueue::copy(const backend::Copy& copy) {
    const Current current{context_};
    const Location src = locate(copy.src);
    const Location dest = locate(copy.dest);
    if (copy.flat()) return check(copy_flat(src, dest, copy.width, stream_), "copying");

    // The 2-D call may refuse pitches that the driver did not choose; the 3-D call takes any.
    CUDA_MEMCPY3D box{};
    box.srcMemoryType = src.type;
    box.srcDevice = src.device;
    box.srcHost = src.host;
    box.srcPitch = copy.src.row_pitch;
    box.srcHeight = copy.src.slice_pitch / copy.src.row_pitch;
    box.dstMemoryType = dest.type;
    box.dstDevice = dest.device;
    box.dstHost = dest.host;
    box.dstPitch = copy.dest.row_pitch;
    box.dstHeight = copy.dest.slice_pitch / copy.dest.row_pitch;
    box.WidthInBytes = copy.width;
    box.Height = copy.rows;
    box.Depth = copy.slices;
    check(cu.Memcpy3DAsync(&box, stream_), "copying a box");
}

void CommandQueue::copy_image(backend::Image& image, backend::Buffer& dense, const backend::ImageCopy& copy) {
    const Current current{context_};
    const CUDA_MEMCPY3D box = static_cast<Image&>(image).describe_copy(static_cast<Buffer&>(dense).address(), copy);
    check(cu.Memcpy3DAsync(&box, stream_), "copying texels");
}

void CommandQueue::zero(backend::Buffer& buffer, std::size_t offset, std::size_t bytes) {
    const Current current{context_};
    check(cu.MemsetD8Async(static_cast<Buffer&>(buffer).address() + offset, 0, bytes, stream_), "zeroing");
}

void CommandQueue::launch(backend::Kernel& kernel, const backend::Launch& launch) {
    static constexpr CUdeviceptr null = 0;
    std::array<const void*, backend::max_arguments> pointers;    // NOLINT(cppcoreguidelines-pro-type-member-init)
    std::array<unsigned, backend::max_arguments> local_offsets;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    unsigned local_bytes = 0;
    for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
        const backend::Value& value = launch.arguments[i];
        switch (value.kind) {
            case backend::Value::Kind::bytes: pointers[i] = value.data; break;
            case backend::Value::Kind::buffer:
                pointers[i] = value.data != nullptr ? &value.as<Buffer>().address() : &null;
                break;
            case backend::Value::Kind::image: pointers[i] = &value.as<Image>().texture(); break;
            case backend::Value::Kind::local:
                local_offsets[i] = local_bytes;
                pointers[i] = &local_offsets[i];
                local_bytes += static_cast<unsigned>(value.size);
                break;
        }
    }
    // An adopted stream may be the default one, which belongs to whichever context is current.
    std::optional<Current> current;
    if (!owned_) current.emplace(context_);
    const auto narrow = [](std::size_t size) { return static_cast<unsigned>(size); };
    check(cu.LaunchKernel(static_cast<Kernel&>(kernel).handle(), narrow(launch.groups[0]), narrow(launch.groups[1]),
                          narrow(launch.groups[2]), narrow(launch.local[0]), narrow(launch.local[1]),
                          narrow(launch.local[2]), local_bytes, stream_, const_cast<void**>(pointers.data()), nullptr),
          "launching a kernel");
}

std::unique_ptr<backend::Graph> CommandQueue::make_graph(std::span<const backend::GraphNode> nodes) {
    return std::make_unique<Graph>(context_, nodes);
}

std::unique_ptr<backend::Event> CommandQueue::marker() {
    const Current current{context_};
    auto event = std::make_unique<Event>(context_, profiling_);
    check(cu.EventRecord(event->handle(), stream_), "recording an event");
    return event;
}

void CommandQueue::wait_for(backend::Event& event) {
    const Current current{context_};
    check(cu.StreamWaitEvent(stream_, static_cast<Event&>(event).handle(), 0), "ordering two streams");
}

void CommandQueue::finish() {
    const Current current{context_};
    check(cu.StreamSynchronize(stream_), "waiting for a stream");
}

}  // namespace yoke::cuda
