// Choosing how to make a copy. Nothing here touches a device.
#pragma once

#include "layout/region.hpp"

#include <cstdint>
#include <string_view>

namespace yoke::detail {

/// Where one end lives, as the copying queue sees it.
enum class Place : std::uint8_t {
    device,
    pinned,
    pageable,  ///< Ordinary host memory, or another context's pinned memory.
    foreign,   ///< Another context's device memory.
};

enum class Path : std::uint8_t {
    flat,         ///< One contiguous copy by the driver.
    rectangular,  ///< One 2-D or 3-D copy by the driver.
    kernel,       ///< A kernel, from device to device.
    packed,       ///< A kernel to or from dense scratch memory, and the driver across the link.
    bounced,      ///< Through scratch memory on the device, for overlapping ends or two pinned ones.
    staged,       ///< Through a ring of pinned chunks, which host threads fill or empty.
    host,         ///< By the host alone.
    relayed,      ///< With the help of a queue of the other context.
};

std::string_view name(Path path) noexcept;

struct CopyRoute {
    Place src = Place::device;
    Place dest = Place::device;
    bool same_memory = false;  ///< Whether the ends' buffers share any bytes.
    bool overlapping = false;
    bool host_memory_device = false;
    bool driver_reaches = true;  ///< Whether its rectangular copies can address both buffers.
};

struct CopyPlan {
    Path path = Path::flat;
    Region region;  ///< Simplified to suit the path.
};

CopyPlan plan_copy(const Region& region, const CopyRoute& route);

/// A region as calls of the driver's rectangular copy.
struct Boxes {
    CopyAxis rows;
    CopyAxis slices;
    Region calls;  ///< One call for each index along its axes.
};

Boxes plan_boxes(const Region& region);

}  // namespace yoke::detail
