#include "cuda/interop.hpp"

#include "base/fail.hpp"
#include "cuda/buffer.hpp"
#include "cuda/event.hpp"
#include "cuda/queue.hpp"

#include <map>
#include <mutex>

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

/// 0 if the driver does not say. The call for one attribute fails on ordinary memory, which compute-sanitizer reports.
template <typename T>
T attribute_of(CUdeviceptr address, CUpointer_attribute which) {
    T value = 0;
    void* place = &value;
    return cu.PointerGetAttributes(1, &which, &place, address) == CUDA_SUCCESS ? value : 0;
}

/// Where the range of addresses that was reserved round this one starts, or 0.
CUdeviceptr reservation_of(CUdeviceptr address) {
    return attribute_of<CUdeviceptr>(address, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR);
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

/// Where the pinned range that holds all the bytes starts. 0 if there is none.
CUdeviceptr pinned_range_of(std::span<std::byte> bytes) {
    const auto first = reinterpret_cast<CUdeviceptr>(bytes.data());
    const bool is_pinned = attribute_of<unsigned>(first, CU_POINTER_ATTRIBUTE_MEMORY_TYPE) == CU_MEMORYTYPE_HOST;
    return is_pinned && reservation_of(first) == reservation_of(first + bytes.size() - 1) ? reservation_of(first) : 0;
}

/// Returns what undoes it. The driver pins no byte twice, so buffers share a registration until the last has died.
std::function<void()> pin(std::span<std::byte> bytes) {
    static auto& mutex = *new std::mutex;
    static auto& users = *new std::map<CUdeviceptr, std::size_t>;
    const std::scoped_lock lock{mutex};
    CUdeviceptr start = pinned_range_of(bytes);
    const bool others_pinned_it = start != 0 && !users.contains(start);
    if (others_pinned_it) return [] {};
    if (start == 0) {
        const CUresult result = cu.MemHostRegister(bytes.data(), bytes.size(), 0);
        if (result == CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED || result == CUDA_ERROR_INVALID_VALUE) {
            fail("cannot register the {} bytes at {}: some of them are pinned already, or they are not writable",
                 bytes.size(), static_cast<void*>(bytes.data()));
        }
        check(result, "registering host memory");
        start = reinterpret_cast<CUdeviceptr>(bytes.data());
    }
    ++users[start];
    return [start] {
        const std::scoped_lock unpinning{mutex};
        if (--users[start] != 0) return;
        users.erase(start);
        cu.MemHostUnregister(reinterpret_cast<void*>(start));  // NOLINT(performance-no-int-to-ptr)
    };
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
    return std::make_unique<Buffer>(context_, 0, bytes.data(), pin(bytes));
}

}  // namespace yoke::cuda
