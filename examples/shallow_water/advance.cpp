#include "advance.hpp"

#include "embedded/advance_kernel.hpp"

#include <cmath>

namespace water {

Pace::Pace(const yoke::CommandQueue& queue) : ratio{queue.context(), {1}}, fastest{queue.context(), {1}} {
    ratio.zero(queue);
    fastest.zero(queue);
}

std::string_view Advance::source() {
    return yoke::embedded::advance_kernel;
}

Advance::Advance(const yoke::Context& context, const yoke::Config& config)
    : block_{config.get<int>("BLOCK")},
      width_{config.get<int>("WIDTH")},
      rows_{config.get<int>("ROWS")},
      kernel_{context
                  .compile(source(), {.name = "advance.kernel",
                                      .defines = {{"BLOCK", block_},
                                                  {"WIDTH", width_},
                                                  {"GRAVITY", gravity},
                                                  {"ROOT_GRAVITY", std::sqrt(gravity)}}})
                  .kernel("advance")} {}

void Advance::operator()(const yoke::CommandQueue& queue, const Water& from, const Water& to, const Patch& patch,
                         const Pace& pace) const {
    if (patch.top >= patch.bottom || patch.left >= patch.right) return;
    const auto past_halo = [](std::int64_t index) { return static_cast<int>(index) + 1; };
    const int left = past_halo(patch.left);
    const int right = past_halo(patch.right);
    // Work-groups start on a cache line, wherever the patch does.
    const int origin = left - left % int{line_cells};
    const yoke::Grid grid =
        yoke::cover({(right - origin + width_ - 1) / width_, (patch.bottom - patch.top + rows_ - 1) / rows_}, {block_});
    queue.launch(kernel_, grid, to.h.whole(), to.hu.whole(), to.hv.whole(), from.h.whole(), from.hu.whole(),
                 from.hv.whole(), from.h.pitch(), past_halo(patch.top), past_halo(patch.bottom), left, right, origin,
                 rows_, pace.ratio, pace.fastest);
}

}  // namespace water
