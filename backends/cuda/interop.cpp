#include "cuda/interop.hpp"

#include "base/fail.hpp"
#include "cuda/buffer.hpp"
#include "cuda/event.hpp"
#include "cuda/queue.hpp"

namespace yoke::cuda {
namespace {

/// Where the allocation or the mapping that holds an address ends. The address itself if there is none.
CUdeviceptr end_of_mapping(CUdeviceptr address) {
    CUdeviceptr base = 0;
    std::size_t size = 0;
    const CUresult result = cu.MemGetAddressRange(&base, &size, address);
    if (result == CUDA_ERROR_NOT_FOUND || result == CUDA_ERROR_INVALID_VALUE) return address;
    check(result, "adopting memory");
    return base + size;
}

/// Where the range of addresses that was reserved round this one starts. 0 if the driver does not say.
CUdeviceptr reservation_of(CUdeviceptr address) {
    CUdeviceptr start = 0;
    return cu.PointerGetAttribute(&start, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, address) == CUDA_SUCCESS ? start : 0;
}

/// How many bytes follow an address, counted no further than it takes to reach `wanted`. Virtual memory may be several
/// mappings, end to end in one reservation. Two allocations that merely touch do not add up.
std::size_t mapped_bytes(CUdeviceptr address, std::size_t wanted) {
    CUdeviceptr end = end_of_mapping(address);
    while (end != address && end - address < wanted) {
        const CUdeviceptr further = end_of_mapping(end);
        if (further == end || reservation_of(end) == 0 || reservation_of(end) != reservation_of(address)) break;
        end = further;
    }
    return end - address;
}

}  // namespace

std::unique_ptr<backend::CommandQueue> Interop::adopt_queue(void* native, bool profiling) {
    const Current current{context_};
    auto* const stream = static_cast<CUstream>(native);
    // The per-thread stream is a different one on each thread, so it has no one order of commands.
    if (stream == CU_STREAM_PER_THREAD) fail("the per-thread default stream cannot be adopted");
    CUcontext owner = nullptr;
    check(cu.StreamGetCtx(stream, &owner), "adopting a stream");
    if (owner != context_) fail("the stream belongs to another context");
    return std::make_unique<CommandQueue>(context_, profiling, stream);
}

std::unique_ptr<backend::Event> Interop::adopt_event(void* native) {
    return std::make_unique<Event>(context_, static_cast<CUevent>(native));
}

std::unique_ptr<backend::Buffer> Interop::adopt_buffer(void* native, std::size_t bytes) {
    const Current current{context_};
    const auto address = reinterpret_cast<CUdeviceptr>(native);
    const std::size_t mapped = mapped_bytes(address, bytes);
    if (mapped == 0) fail("{} is not device memory", native);
    if (bytes > mapped) fail("cannot adopt {} bytes of memory that has {}", bytes, mapped);
    return std::make_unique<Buffer>(context_, address, nullptr, nullptr);
}

std::unique_ptr<backend::Buffer> Interop::register_host_memory(std::span<std::byte> bytes) {
    const Current current{context_};
    const CUresult result = cu.MemHostRegister(bytes.data(), bytes.size(), 0);
    if (result == CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED || result == CUDA_ERROR_INVALID_VALUE) {
        fail("cannot register the {} bytes at {}: they are pinned already, or not writable", bytes.size(),
             static_cast<void*>(bytes.data()));
    }
    check(result, "registering host memory");
    return std::make_unique<Buffer>(context_, 0, bytes.data(), [bytes] { cu.MemHostUnregister(bytes.data()); });
}

}  // namespace yoke::cuda
