// Device memory that the host can write, which only Vulkan offers. CUDA and OpenCL import it by file descriptor.
#pragma once

#include "backend/device.hpp"

#include <unistd.h>

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

namespace yoke::vulkan {

/// Who will import the memory. Only the same device under the same driver can: a card may have two Vulkan drivers.
struct Importer {
    backend::Uuid device{};
    std::optional<backend::Uuid> driver{};  ///< Empty for NVIDIA's own, which Vulkan names in another way.

    auto operator<=>(const Importer&) const = default;
};

/// Closes itself, unless an import has taken it over.
class Descriptor {
public:
    explicit Descriptor(int number) noexcept : number_{number} {}
    ~Descriptor() {
        if (number_ >= 0) close(number_);
    }
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;

    [[nodiscard]] int number() const noexcept { return number_; }
    void imported() noexcept { number_ = -1; }

private:
    int number_;
};

class Gpu;

/// Device-local, host-visible and coherent, and mapped for as long as it lives.
class Allocation {
public:
    /// Throws Unsupported or OutOfMemory.
    Allocation(const Importer& importer, std::size_t bytes);

    [[nodiscard]] void* host() const noexcept { return host_; }

    /// What an import must give as the size.
    [[nodiscard]] std::size_t size() const noexcept { return size_; }

    [[nodiscard]] Descriptor export_descriptor() const;

private:
    [[maybe_unused]] const Gpu* gpu_ = nullptr;  // A build without Vulkan never reads it.
    std::size_t size_ = 0;
    std::shared_ptr<void> memory_;
    void* host_ = nullptr;
};

/// Starts Vulkan on the first call, which can take a few tenths of a second.
MappedMemory mapped_memory(const Importer& importer);

}  // namespace yoke::vulkan
