#include "soak/footprint.hpp"

#include <malloc.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <stdexcept>

namespace soak {
namespace {

std::int64_t kibibytes(std::size_t bytes) {
    return static_cast<std::int64_t>(bytes / 1024);
}

std::size_t resident_bytes() {
    // What the allocator keeps for reuse depends on the threads' timing.
    malloc_trim(0);
    std::size_t mapped_pages = 0;
    std::size_t resident_pages = 0;
    if (!(std::ifstream{"/proc/self/statm"} >> mapped_pages >> resident_pages)) {
        throw std::runtime_error{"cannot read /proc/self/statm"};
    }
    return resident_pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

}  // namespace

Footprint Footprint::of(const yoke::Context& context) {
    const auto pooled = [&](yoke::Memory memory) {
        const yoke::PoolUsage usage = context.pool_usage(memory);
        return kibibytes(usage.in_use + usage.idle);
    };
    const yoke::Device device = context.device();
    return {.resident = kibibytes(resident_bytes()),
            .device_pool = pooled(yoke::Memory::device),
            .pinned_pool = pooled(yoke::Memory::pinned),
            .device_used = kibibytes(device.info().total_memory) - kibibytes(device.free_memory()),
            .descriptors = std::distance(std::filesystem::directory_iterator{"/proc/self/fd"}, {})};
}

}  // namespace soak
