#include "array/copy/plan.hpp"

#include "backend/queue.hpp"

#include <array>

namespace yoke::detail {
namespace {

// A copy engine takes about a nanosecond for each row, however narrow. Up to this many, that beats a launch.
constexpr std::int64_t few_rows = 2048;

// From this width on, a row takes longer to cross the link than to start.
constexpr std::int64_t wide_row = 1024;

// The driver's 2-D copy within a device reaches half the speed of a kernel, which only small copies can afford.
constexpr std::int64_t small_device_copy = std::int64_t{1} << 20;

// Below this the driver's own staging is as quick as ours, and pins nothing.
constexpr std::int64_t small_pageable_copy = std::int64_t{256} << 10;

// A CPU device copies each row with memcpy.
constexpr std::int64_t cache_line = 64;

bool can_be_rows(const CopyAxis& axis, std::int64_t width) {
    const auto is_pitch = [&](std::int64_t stride) { return stride >= width && stride <= backend::max_pitch; };
    return is_pitch(axis.stride.src) && is_pitch(axis.stride.dest);
}

bool can_be_slices(const CopyAxis& axis, const CopyAxis& rows) {
    const auto fits = [&](End end) {
        return axis.stride[end] >= rows.stride[end] * rows.extent && axis.stride[end] % rows.stride[end] == 0 &&
               axis.stride[end] / rows.stride[end] <= backend::max_pitch;
    };
    return fits(End::src) && fits(End::dest);
}

bool suits_the_driver(const Region& region, const CopyRoute& route) {
    if (!route.driver_reaches || plan_boxes(region).calls.rank != 0) return false;
    const bool few = region.bytes() / region.width <= few_rows;
    if (route.host_memory_device) return few || region.width >= cache_line;
    if (route.src == Place::device && route.dest == Place::device) return few && region.bytes() <= small_device_copy;
    return few || region.width >= wide_row;
}

Path choose_path(const Region& region, const CopyRoute& route) {
    const auto either = [&](Place place) { return route.src == place || route.dest == place; };
    if (either(Place::foreign)) return Path::relayed;
    if (!either(Place::device)) return either(Place::pageable) ? Path::host : Path::bounced;
    if (route.overlapping) return Path::bounced;

    const bool pageable = either(Place::pageable);
    if (pageable && !route.host_memory_device && region.bytes() > small_pageable_copy) return Path::staged;
    if (region.rank == 0) return Path::flat;
    // OpenCL drivers disagree on which rectangular copies within one buffer are legal.
    if (!route.same_memory && suits_the_driver(region, route)) return Path::rectangular;
    if (pageable) return Path::staged;
    return either(Place::pinned) ? Path::packed : Path::kernel;
}

}  // namespace

std::string_view name(Path path) noexcept {
    constexpr std::array names{"flat", "rectangular", "kernel", "packed", "bounced", "staged", "host", "relayed"};
    return names[static_cast<std::size_t>(path)];
}

CopyPlan plan_copy(const Region& region, const CopyRoute& route) {
    // A kernel can walk memory in any order, so the host's end sets the order.
    const bool upload = route.dest == Place::device && route.src != Place::device;
    const Region simple = simplify(region, upload ? End::src : End::dest);
    return {choose_path(simple, route), simple};
}

Boxes plan_boxes(const Region& region) {
    const CopyAxis* rows = nullptr;
    const CopyAxis* slices = nullptr;
    std::int64_t most_runs = 1;
    const auto consider = [&](const CopyAxis& as_rows, const CopyAxis* as_slices) {
        const std::int64_t runs = as_rows.extent * (as_slices != nullptr ? as_slices->extent : 1);
        if (runs <= most_runs) return;
        most_runs = runs;
        rows = &as_rows;
        slices = as_slices;
    };
    for (const CopyAxis& first : region.axes()) {
        if (!can_be_rows(first, region.width)) continue;
        consider(first, nullptr);
        for (const CopyAxis& second : region.axes()) {
            if (&second != &first && can_be_slices(second, first)) consider(first, &second);
        }
    }

    Boxes boxes{rows != nullptr ? *rows : CopyAxis{1, {region.width, region.width}}, {}, {region.offset, region.width}};
    if (slices != nullptr) {
        boxes.slices = *slices;
    } else {
        boxes.slices.stride.advance(boxes.rows.stride, boxes.rows.extent);
    }
    for (const CopyAxis& axis : region.axes()) {
        if (&axis != rows && &axis != slices) boxes.calls.add(axis);
    }
    return boxes;
}

}  // namespace yoke::detail
