#include "common/vulkan_gpu.hpp"

#include "base/fail.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <vector>

namespace yoke::vulkan {
namespace {

Library start() {
    void* loader = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
    const auto get_address = reinterpret_cast<PFN_vkGetInstanceProcAddr>(
        loader != nullptr ? dlsym(loader, "vkGetInstanceProcAddr") : nullptr);
    if (get_address == nullptr) fail<Unsupported>("there is no Vulkan loader: {}", dlerror());

    Library library;
    const auto require = [&]<typename Function>(Function& function, const char* name) {
        function = reinterpret_cast<Function>(get_address(library.instance, name));
        if (function == nullptr) fail<Unsupported>("Vulkan has no {}", name);
    };
    PFN_vkCreateInstance create_instance = nullptr;
    require(create_instance, "vkCreateInstance");
    const VkApplicationInfo application{
        VK_STRUCTURE_TYPE_APPLICATION_INFO, nullptr, nullptr, 0, "Yoke", 0, VK_API_VERSION_1_1};
    const VkInstanceCreateInfo request{
        VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, nullptr, 0, &application, 0, nullptr, 0, nullptr};
    check(create_instance(&request, nullptr, &library.instance), "starting");
#define YOKE_REQUIRE(name) require(library.name, "vk" #name);
    YOKE_VULKAN_FUNCTIONS(YOKE_REQUIRE)
#undef YOKE_REQUIRE
    return library;
}

VkPhysicalDevice find_physical(const Importer& importer) {
    std::uint32_t count = 0;
    check(vk().EnumeratePhysicalDevices(vk().instance, &count, nullptr), "listing devices");
    std::vector<VkPhysicalDevice> devices(count);
    check(vk().EnumeratePhysicalDevices(vk().instance, &count, devices.data()), "listing devices");
    bool under_another_driver = false;
    for (VkPhysicalDevice device : devices) {
        VkPhysicalDeviceDriverProperties driver{};
        driver.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES;
        VkPhysicalDeviceIDProperties id{};
        id.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES;
        id.pNext = &driver;
        VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &id, {}};
        vk().GetPhysicalDeviceProperties2(device, &properties);
        if (!std::ranges::equal(id.deviceUUID, importer.device)) continue;
        if (importer.driver ? std::ranges::equal(id.driverUUID, *importer.driver)
                            : driver.driverID == VK_DRIVER_ID_NVIDIA_PROPRIETARY) {
            return device;
        }
        under_another_driver = true;
    }
    if (under_another_driver)
        fail<Unsupported>("Vulkan has the device under another driver, which cannot share memory");
    fail<Unsupported>("none of Vulkan's {} device(s) has the UUID {}", count, backend::to_string(importer.device));
}

void require_export(VkPhysicalDevice physical) {
    const VkPhysicalDeviceExternalBufferInfo question{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO, nullptr,
                                                      0, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                                                      VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
    VkExternalBufferProperties answer{VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES, nullptr, {}};
    vk().GetPhysicalDeviceExternalBufferProperties(physical, &question, &answer);
    const VkExternalMemoryFeatureFlags features = answer.externalMemoryProperties.externalMemoryFeatures;
    if ((features & VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT) == 0 ||
        (features & VK_EXTERNAL_MEMORY_FEATURE_DEDICATED_ONLY_BIT) != 0) {
        fail<Unsupported>("the device's Vulkan driver cannot export plain memory as a file descriptor");
    }
}

}  // namespace

const Library& vk() {
    static const Library library = start();
    return library;
}

void check(VkResult result, std::string_view doing) {
    switch (result) {
        case VK_SUCCESS: return;
        case VK_ERROR_OUT_OF_HOST_MEMORY:
        case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        case VK_ERROR_TOO_MANY_OBJECTS:
        case VK_ERROR_MEMORY_MAP_FAILED:
            fail<OutOfMemory>("Vulkan failed while {}: the host's window on the device's memory may be full", doing);
        case VK_ERROR_INCOMPATIBLE_DRIVER: fail<Unsupported>("no Vulkan driver is installed");
        default: fail<Unsupported>("Vulkan failed while {}, with error {}", doing, static_cast<int>(result));
    }
}

Gpu::Gpu(VkPhysicalDevice physical) {
    require_export(physical);
    constexpr VkMemoryPropertyFlags needed = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                             VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkPhysicalDeviceMemoryProperties memory{};
    vk().GetPhysicalDeviceMemoryProperties(physical, &memory);
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
        const VkDeviceSize heap = memory.memoryHeaps[memory.memoryTypes[type].heapIndex].size;
        if ((memory.memoryTypes[type].propertyFlags & needed) != needed || heap <= heap_bytes_) continue;
        memory_type_ = type;
        heap_bytes_ = heap;
    }
    if (heap_bytes_ == 0) fail<Unsupported>("the device has no memory that is device-local, host-visible and coherent");

    // A device must have a queue, though nothing is ever put on it.
    const float priority = 0;
    const VkDeviceQueueCreateInfo queue{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
    const char* extension = VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME;
    const VkDeviceCreateInfo request{
        VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, nullptr, 0, 1, &queue, 0, nullptr, 1, &extension, nullptr};
    check(vk().CreateDevice(physical, &request, nullptr, &device_), "opening the device to export memory");
}

const Gpu& Gpu::find(const Importer& importer) {
    static std::mutex mutex;
    static auto* const opened = new std::map<Importer, Gpu>;
    const std::scoped_lock lock{mutex};
    if (!opened->contains(importer)) opened->emplace(importer, Gpu{find_physical(importer)});
    return opened->at(importer);
}

}  // namespace yoke::vulkan
