#include "cuda/buffer.hpp"

#include <bit>

namespace yoke::cuda {

Buffer::~Buffer() {
    if (!release_) return;
    const Current current{context_};
    release_();
}

std::size_t Buffer::alignment() const noexcept {
    return std::size_t{1} << std::countr_zero(address_ | backend::vector_alignment);
}

std::unique_ptr<Buffer> allocate(CUcontext context, Memory memory, std::size_t bytes) {
    const Current current{context};
    if (memory == Memory::pinned) {
        void* host = nullptr;
        check(cu.MemHostAlloc(&host, bytes, 0), "allocating pinned memory");
        return std::make_unique<Buffer>(context, 0, host, [host] { cu.MemFreeHost(host); });
    }
    CUdeviceptr address = 0;
    check(cu.MemAlloc(&address, bytes), "allocating device memory");
    return std::make_unique<Buffer>(context, address, nullptr, [address] { cu.MemFree(address); });
}

}  // namespace yoke::cuda
