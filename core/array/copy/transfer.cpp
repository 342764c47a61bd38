#include "array/copy/transfer.hpp"

#include "array/copy/host_copy.hpp"
#include "array/copy/kernel_copy.hpp"
#include "array/copy/staging.hpp"
#include "base/access.hpp"
#include "base/log.hpp"
#include "runtime/command/queue_state.hpp"
#include "runtime/memory/buffer_state.hpp"

#include <algorithm>

namespace yoke::detail {
namespace {

std::size_t to_size(std::int64_t bytes) noexcept {
    return static_cast<std::size_t>(bytes);
}

bool needs_the_host(Place place) noexcept {
    return place == Place::pageable || place == Place::foreign;
}

CopyRoute route_of(const CommandQueue& queue, const Buffer& src, const Buffer& dest, Region region) {
    CopyRoute route{place_of(src, queue), place_of(dest, queue)};
    route.host_memory_device = Access::state(queue).context()->info().capabilities.host_memory;
    route.driver_reaches =
        std::max(src.size(), dest.size()) <= Access::state(queue).context()->shortfalls().largest_buffer;
    if (const std::optional<std::int64_t> distance = distance_between(src, dest)) {
        region.offset.dest += *distance;
        route.same_memory = true;
        route.overlapping = may_overlap(region);
    }
    return route;
}

void copy_by_driver(const CommandQueue& queue, const Buffer& src, const Buffer& dest, const Region& region) {
    const Boxes boxes = plan_boxes(region);
    const auto end_of = [&](const Buffer& buffer, End end) {
        const BufferState& state = Access::state(buffer);
        const bool device = on_device(state.memory());
        return backend::CopyEnd{device ? state.block()->driver.get() : nullptr, device ? nullptr : state.host(),
                                to_size(region.offset[end]), to_size(boxes.rows.stride[end]),
                                to_size(boxes.slices.stride[end])};
    };
    const backend::Copy box{end_of(src, End::src), end_of(dest, End::dest), to_size(region.width),
                            to_size(boxes.rows.extent), to_size(boxes.slices.extent)};
    QueueState& state = Access::state(queue);
    const std::array uses{use_of(src, Effect::reads, *state.context()), use_of(dest, Effect::writes, *state.context())};
    state.submit({action::Copy{box, boxes.calls.axes()}, uses});
}

/// The caller may free its memory once this has returned or thrown, so even half a copy is waited for.
void copy_and_wait(const CommandQueue& queue, const Buffer& src, const Buffer& dest, const Region& region) {
    try {
        copy_by_driver(queue, src, dest, region);
    } catch (const Error&) {
        queue.finish();
        throw;
    }
    queue.finish();
}

void copy_through_scratch(const CommandQueue& queue, const Buffer& src, const Buffer& dest, const Region& region,
                          bool overlapping) {
    // A shift can go piece by piece, from the side that it moves towards. Other overlaps must be read whole first.
    const std::int64_t piece_bytes = overlapping && !is_shift(region) ? region.bytes() : chunk_bytes;
    const bool backwards = overlapping && *distance_between(src, dest) + region.offset.dest > region.offset.src;

    const Buffer scratch{queue.context(), to_size(std::min(region.bytes(), piece_bytes))};
    const Pieces pieces{region, piece_bytes};
    for (std::int64_t i = 0; i < pieces.size(); ++i) {
        const Region piece = pieces[backwards ? pieces.size() - 1 - i : i];
        Region inward = with_dense(piece, End::dest);
        Region outward = with_dense(piece, End::src);
        if (on_device(dest.memory())) {
            // What a broadcast repeats comes in once, and the kernel repeats it.
            for (std::size_t axis = 0; axis < piece.rank; ++axis) {
                if (piece.axes()[axis].stride.src != 0) continue;
                inward.axes()[axis].extent = 1;
                outward.axes()[axis].stride.src = 0;
            }
            move_piece(queue, src, scratch, inward);
        } else {
            // The pieces are in the destination's order, so the source needs a plan of its own.
            transfer(queue, src, scratch, inward);
        }
        move_piece(queue, scratch, dest, outward);
    }
}

void copy_between_host_arrays(const Buffer& src, const Buffer& dest, const Region& region, bool overlapping) {
    if (!overlapping) return copy_on_host(src.host().data(), dest.host().data(), region);
    const Buffer whole = host_buffer(to_size(region.bytes()));
    copy_on_host(src.host().data(), whole.host().data(), with_dense(region, End::dest));
    copy_on_host(whole.host().data(), dest.host().data(), with_dense(region, End::src));
}

}  // namespace

Place place_of(const Buffer& buffer, const CommandQueue& queue) {
    const BufferState& state = Access::state(buffer);
    const bool own = state.context() == Access::state(queue).context();
    if (on_device(state.memory())) return own ? Place::device : Place::foreign;
    return own ? Place::pinned : Place::pageable;
}

void move_piece(const CommandQueue& queue, const Buffer& src, const Buffer& dest, const Region& piece) {
    if (on_device(src.memory()) && on_device(dest.memory())) return transfer(queue, src, dest, piece);
    copy_by_driver(queue, src, dest, simplify(piece, on_device(src.memory()) ? End::dest : End::src));
}

void transfer(const CommandQueue& queue, const Buffer& src, const Buffer& dest, const Region& region) {
    const CopyRoute route = route_of(queue, src, dest, region);
    if (needs_the_host(route.src) || needs_the_host(route.dest)) {
        Access::state(queue).require_not_recording("a copy with ordinary host memory, or with another context's,");
    }
    const CopyPlan plan = plan_copy(region, route);
    log(Level::trace, "copy of {} bytes: {}", region.bytes(), name(plan.path));
    if (route.src == Place::pageable) Access::state(src).wait();
    if (route.dest == Place::pageable) Access::state(dest).wait();

    switch (plan.path) {
        case Path::flat:
        case Path::rectangular:
            if (route.src == Place::pageable || route.dest == Place::pageable)
                return copy_and_wait(queue, src, dest, plan.region);
            return copy_by_driver(queue, src, dest, plan.region);
        case Path::kernel: return copy_by_kernel(queue, src, dest, plan.region);
        case Path::packed:
        case Path::bounced: return copy_through_scratch(queue, src, dest, plan.region, route.overlapping);
        case Path::staged:
            return route.dest == Place::device ? staged_upload(queue, src, dest, plan.region)
                                               : staged_download(queue, src, dest, plan.region);
        case Path::host: queue.finish(); return copy_between_host_arrays(src, dest, plan.region, route.overlapping);
        case Path::relayed: return relay(queue, src, dest, plan.region);
    }
}

}  // namespace yoke::detail
