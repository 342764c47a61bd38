// Vulkan, opened at run time, and its devices. They live until the process ends.
#pragma once

#include "common/vulkan_memory.hpp"

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <string_view>

// clang-format off
#define YOKE_VULKAN_FUNCTIONS(F)                                                                                    \
    F(EnumeratePhysicalDevices) F(GetPhysicalDeviceProperties2) F(GetPhysicalDeviceMemoryProperties) F(CreateDevice) \
    F(GetPhysicalDeviceExternalBufferProperties) F(AllocateMemory) F(FreeMemory) F(MapMemory) F(GetMemoryFdKHR)
// clang-format on

namespace yoke::vulkan {

struct Library {
#define YOKE_DECLARE(name) PFN_vk##name name = nullptr;
    YOKE_VULKAN_FUNCTIONS(YOKE_DECLARE)
#undef YOKE_DECLARE

    VkInstance instance = nullptr;
};

/// Throws Unsupported with the reason.
const Library& vk();

/// `doing` completes "Vulkan failed while ...".
void check(VkResult result, std::string_view doing);

class Gpu {
public:
    /// Throws Unsupported, with the reason, unless this device can export memory that the host writes.
    static const Gpu& find(const Importer& importer);

    [[nodiscard]] VkDevice device() const noexcept { return device_; }
    [[nodiscard]] std::uint32_t memory_type() const noexcept { return memory_type_; }
    [[nodiscard]] std::size_t heap_bytes() const noexcept { return heap_bytes_; }

private:
    explicit Gpu(VkPhysicalDevice physical);

    std::uint32_t memory_type_ = 0;
    std::size_t heap_bytes_ = 0;
    VkDevice device_ = nullptr;
};

}  // namespace yoke::vulkan
