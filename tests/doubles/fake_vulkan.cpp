// A libvulkan.so.1 with one device, which has the fake CUDA driver's UUID of all zeros. It exports descriptors of
// nothing. FAKE_VULKAN chooses a fault: other-driver, no-export or small-heap.
#include <yoke/api.hpp>

#define VK_NO_PROTOTYPES
#include <sys/mman.h>
#include <vulkan/vulkan_core.h>

#include <cstdlib>
#include <map>
#include <string_view>

namespace {

bool fault_is(std::string_view name) {
    const char* fault = std::getenv("FAKE_VULKAN");
    return fault != nullptr && fault == name;
}

VkResult succeed() {
    return VK_SUCCESS;
}

VkResult count_devices(VkInstance /*instance*/, std::uint32_t* count) {
    *count = 1;
    return VK_SUCCESS;
}

void memory_types(VkPhysicalDevice /*device*/, VkPhysicalDeviceMemoryProperties* memory) {
    memory->memoryTypeCount = 1;
    memory->memoryTypes[0].propertyFlags = ~0U;
    memory->memoryHeaps[0].size = fault_is("small-heap") ? 8 : 1U << 30U;
}

void device_properties(VkPhysicalDevice /*device*/, VkBaseOutStructure* chain) {
    while (chain->sType != VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES) chain = chain->pNext;
    reinterpret_cast<VkPhysicalDeviceDriverProperties*>(chain)->driverID =
        fault_is("other-driver") ? VK_DRIVER_ID_MESA_LLVMPIPE : VK_DRIVER_ID_NVIDIA_PROPRIETARY;
}

void export_features(VkPhysicalDevice /*device*/, const void* /*question*/, VkExternalBufferProperties* answer) {
    if (fault_is("no-export")) return;
    answer->externalMemoryProperties.externalMemoryFeatures = VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT;
}

VkResult allocate(VkDevice /*device*/, const VkMemoryAllocateInfo* request, const void* /*hooks*/, void** memory) {
    *memory = std::malloc(request->allocationSize);
    return VK_SUCCESS;
}

void release(VkDevice /*device*/, void* memory) {
    std::free(memory);
}

VkResult map(VkDevice /*device*/, void* memory, VkDeviceSize /*offset*/, VkDeviceSize /*size*/, VkFlags /*flags*/,
             void** host) {
    *host = memory;
    return VK_SUCCESS;
}

VkResult export_memory(VkDevice /*device*/, const void* /*request*/, int* descriptor) {
    *descriptor = memfd_create("fake-vulkan", 0);
    return VK_SUCCESS;
}

}  // namespace

extern "C" YOKE_API void* vkGetInstanceProcAddr(VkInstance /*instance*/, const char* name) {
    static const std::map<std::string_view, void*> functions{
        {"vkEnumeratePhysicalDevices", reinterpret_cast<void*>(count_devices)},
        {"vkGetPhysicalDeviceMemoryProperties", reinterpret_cast<void*>(memory_types)},
        {"vkGetPhysicalDeviceProperties2", reinterpret_cast<void*>(device_properties)},
        {"vkGetPhysicalDeviceExternalBufferProperties", reinterpret_cast<void*>(export_features)},
        {"vkAllocateMemory", reinterpret_cast<void*>(allocate)},
        {"vkFreeMemory", reinterpret_cast<void*>(release)},
        {"vkMapMemory", reinterpret_cast<void*>(map)},
        {"vkGetMemoryFdKHR", reinterpret_cast<void*>(export_memory)}};
    const auto found = functions.find(name);
    return found != functions.end() ? found->second : reinterpret_cast<void*>(succeed);
}
