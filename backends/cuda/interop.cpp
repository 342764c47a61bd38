#include "cuda/interop.hpp"

#include "backend/fail.hpp"
#include "cuda/buffer.hpp"
#include "cuda/event.hpp"
#include "cuda/queue.hpp"

namespace yoke::cuda {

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
    CUdeviceptr base = 0;
    std::size_t size = 0;
    const CUresult result = cu.MemGetAddressRange(&base, &size, address);
    if (result == CUDA_ERROR_NOT_FOUND || result == CUDA_ERROR_INVALID_VALUE) fail("{} is not device memory", native);
    check(result, "adopting memory");
    if (bytes > base + size - address)
        fail("cannot adopt {} bytes of memory that has {}", bytes, base + size - address);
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
