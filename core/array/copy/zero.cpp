#include "array/copy/zero.hpp"

#include "array/copy/host_copy.hpp"
#include "array/copy/kernel_copy.hpp"
#include "array/copy/transfer.hpp"
#include "base/access.hpp"
#include "runtime/command/queue_state.hpp"
#include "runtime/memory/buffer_state.hpp"

#include <algorithm>

namespace yoke::detail {
namespace {

bool driver_should_zero(const CommandQueue& queue, const Buffer& dest, const Region& region) {
    const backend::Shortfalls shortfalls = Access::state(queue).context()->shortfalls();
    return region.rank == 0 && dest.size() <= shortfalls.largest_buffer &&
           !(shortfalls.slow_to_zero && region.width >= chunk_bytes);
}

void zero_by_driver(const CommandQueue& queue, const Buffer& dest, const Region& region) {
    QueueState& state = Access::state(queue);
    const action::Zero zero{Access::state(dest).block()->driver.get(), static_cast<std::size_t>(region.offset.dest),
                            static_cast<std::size_t>(region.width)};
    state.submit({zero, std::array{use_of(dest, Effect::writes, *state.context())}});
}

/// The device writes the zeros, so that they land in the queue's order without the host waiting.
void zero_pinned(const CommandQueue& queue, const Buffer& dest, const Region& region) {
    const Buffer zeros{queue.context(), static_cast<std::size_t>(std::min(region.bytes(), chunk_bytes))};
    queue.zero(zeros);
    const Pieces pieces{region, chunk_bytes};
    for (std::int64_t i = 0; i < pieces.size(); ++i) move_piece(queue, zeros, dest, with_dense(pieces[i], End::src));
}

}  // namespace

void zero_region(const CommandQueue& queue, const Buffer& dest, const Region& region) {
    const Region simple = simplify(region, End::dest);
    const Place place = place_of(dest, queue);
    if (place == Place::pageable) {
        Access::state(queue).require_not_recording("the zeroing of ordinary host memory");
        queue.finish();
        Access::state(dest).wait();
        zero_on_host(dest.host().data(), simple);
    } else if (place == Place::pinned) {
        zero_pinned(queue, dest, simple);
    } else if (driver_should_zero(queue, dest, simple)) {
        zero_by_driver(queue, dest, simple);
    } else {
        zero_by_kernel(queue, dest, simple);
    }
}

}  // namespace yoke::detail
