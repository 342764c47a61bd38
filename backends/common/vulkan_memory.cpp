#include "common/vulkan_memory.hpp"

#include "base/fail.hpp"
#include "base/rounding.hpp"
#include "common/vulkan_gpu.hpp"

#include <yoke/error.hpp>

namespace yoke::vulkan {
namespace {

constexpr std::size_t page = std::size_t{64} << 10U;
constexpr auto handle_type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;

}  // namespace

Allocation::Allocation(const Importer& importer, std::size_t bytes)
    : gpu_{&Gpu::find(importer)}, size_{round_up(bytes, page)} {
    // To ask for more is undefined, rather than an error.
    if (size_ > gpu_->heap_bytes()) {
        fail<OutOfMemory>("the host's window on the device's memory has only {} bytes", gpu_->heap_bytes());
    }
    const VkExportMemoryAllocateInfo exportable{VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, nullptr, handle_type};
    const VkMemoryAllocateInfo request{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &exportable, size_, gpu_->memory_type()};
    VkDeviceMemory memory = nullptr;
    check(vk().AllocateMemory(gpu_->device(), &request, nullptr, &memory), "allocating mapped memory");
    // Freeing also unmaps.
    memory_ = {memory, [owner = gpu_->device()](VkDeviceMemory dead) { vk().FreeMemory(owner, dead, nullptr); }};
    check(vk().MapMemory(gpu_->device(), memory, 0, VK_WHOLE_SIZE, 0, &host_), "mapping memory");
}

Descriptor Allocation::export_descriptor() const {
    const VkMemoryGetFdInfoKHR request{VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, nullptr,
                                       static_cast<VkDeviceMemory>(memory_.get()), handle_type};
    int number = -1;
    check(vk().GetMemoryFdKHR(gpu_->device(), &request, &number), "exporting memory");
    return Descriptor{number};
}

MappedMemory mapped_memory(const Importer& importer) {
    try {
        Gpu::find(importer);
        return {MappedMemory::Kind::vulkan};
    } catch (const Error& error) {
        return {MappedMemory::Kind::none, error.what()};
    }
}

}  // namespace yoke::vulkan
