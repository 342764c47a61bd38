#include "cuda/buffer.hpp"

#include "common/vulkan_memory.hpp"

#include <bit>

namespace yoke::cuda {
namespace {

void* as_pointer(CUdeviceptr address) noexcept {
    return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

/// With unified addressing, the device can use the host's address for pinned memory.
std::unique_ptr<Buffer> allocate_pinned(CUcontext context, std::size_t bytes) {
    void* host = nullptr;
    check(cu.MemHostAlloc(&host, bytes, 0), "allocating pinned memory");
    return std::make_unique<Buffer>(context, reinterpret_cast<CUdeviceptr>(host), host,
                                    [host] { cu.MemFreeHost(host); });
}

std::unique_ptr<Buffer> import_from_vulkan(CUcontext context, const backend::Uuid& device, std::size_t bytes) {
    const vulkan::Allocation allocation{{device}, bytes};
    vulkan::Descriptor descriptor = allocation.export_descriptor();
    CUDA_EXTERNAL_MEMORY_HANDLE_DESC handle{};
    handle.type = CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD;
    handle.handle.fd = descriptor.number();
    handle.size = allocation.size();
    CUexternalMemory external = nullptr;
    check(cu.ImportExternalMemory(&external, &handle), "importing Vulkan memory");
    descriptor.imported();

    CUDA_EXTERNAL_MEMORY_BUFFER_DESC range{};
    range.size = allocation.size();
    CUdeviceptr address = 0;
    const CUresult result = cu.ExternalMemoryGetMappedBuffer(&address, external, &range);
    if (result != CUDA_SUCCESS) cu.DestroyExternalMemory(external);
    check(result, "mapping Vulkan memory");
    // The function holds the allocation, which so outlives its import.
    return std::make_unique<Buffer>(context, address, allocation.host(), [address, external, allocation] {
        cu.MemFree(address);
        cu.DestroyExternalMemory(external);
    });
}

}  // namespace

Buffer::~Buffer() {
    if (!release_) return;
    const Current current{context_};
    release_();
}

void* Buffer::native() const noexcept {
    return as_pointer(address_);
}

std::size_t Buffer::alignment() const noexcept {
    return std::size_t{1} << std::countr_zero(address_ | backend::vector_alignment);
}

std::unique_ptr<backend::Buffer> Buffer::part(std::size_t offset, std::size_t /*bytes*/) {
    return std::make_unique<Buffer>(context_, address_ + offset, host_ != nullptr ? host_ + offset : nullptr, nullptr);
}

std::unique_ptr<Buffer> allocate(const Device& device, CUcontext context, Memory memory, std::size_t bytes) {
    const Current current{context};
    if (memory == Memory::mapped && !device.integrated()) return import_from_vulkan(context, device.uuid(), bytes);
    if (memory == Memory::mapped || memory == Memory::pinned) return allocate_pinned(context, bytes);

    CUdeviceptr address = 0;
    const bool shared = memory == Memory::shared;
    if (shared) {
        // The driver would grant more than there is, and a GPU that pages can stall for good.
        const bool fits = bytes <= device.available_memory();
        check(fits ? cu.MemAllocManaged(&address, bytes, CU_MEM_ATTACH_GLOBAL) : CUDA_ERROR_OUT_OF_MEMORY,
              "allocating managed memory");
    } else {
        check(cu.MemAlloc(&address, bytes), "allocating device memory");
    }
    return std::make_unique<Buffer>(context, address, shared ? as_pointer(address) : nullptr,
                                    [address] { cu.MemFree(address); });
}

}  // namespace yoke::cuda
