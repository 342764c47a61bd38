// A libvulkan.so.1 with one device, which has the fake CUDA driver's UUID of all zeros. It exports descriptors of
// nothing.
#include <yoke/api.hpp>

#define VK_NO_PROTOTYPES
#include <sys/mman.h>
#include <vulkan/vulkan_core.h>

#include <cstdlib>
#include <map>
#include <string_view>

namespace {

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
        {"vkAllocateMemory", reinterpret_cast<void*>(allocate)},
        {"vkFreeMemory", reinterpret_cast<void*>(release)},
        {"vkMapMemory", reinterpret_cast<void*>(map)},
        {"vkGetMemoryFdKHR", reinterpret_cast<void*>(export_memory)}};
    const auto found = functions.find(name);
    return found != functions.end() ? found->second : reinterpret_cast<void*>(succeed);
}
