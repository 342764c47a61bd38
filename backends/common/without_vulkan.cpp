// Takes the place of vulkan_memory.cpp in a build that has no Vulkan headers.
#include "common/vulkan_memory.hpp"

#include <yoke/error.hpp>

namespace yoke::vulkan {
namespace {

constexpr const char* reason = "this Yoke was built without Vulkan";

}  // namespace

Allocation::Allocation(const Importer& /*importer*/, std::size_t /*bytes*/) {
    throw Unsupported{reason};
}

Descriptor Allocation::export_descriptor() const {
    throw Unsupported{reason};
}

MappedMemory mapped_memory(const Importer& /*importer*/) {
    return {MappedMemory::Kind::none, reason};
}

}  // namespace yoke::vulkan
