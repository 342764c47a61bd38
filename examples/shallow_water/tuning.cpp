#include "tuning.hpp"

#include "advance.hpp"
#include "scenario.hpp"

#include <yoke/autotune.hpp>

namespace water {

yoke::Config tuned_config(const yoke::CommandQueue& queue, const yoke::Shape& shape) {
    const Water from{queue, shape};
    const Water to{queue, shape};
    const yoke::HostArray<float> choppy = make_depth(Scenario::choppy, shape, {{0, 0}, shape});
    for (const auto& field : {from.h, from.hu, from.hv}) field.interior().set(queue, choppy);
    const Pace pace{queue};
    pace.ratio.set(queue, std::array{0.05F});

    yoke::TuningProblem problem{.name = "shallow_water",
                                .source = std::string{Advance::source()},
                                .key = {{"rows", shape[0]}, {"columns", shape[1]}},
                                .default_config = Advance::default_config()};
    problem.space.add("BLOCK", {64, 128, 256});
    problem.space.add("WIDTH", {2, 4});
    problem.space.add("ROWS", {4, 8, 16, 32});
    // Ranks may find different winners, so each candidate must give the default's very numbers.
    for (const auto& field : {to.h, to.hu, to.hv}) {
        problem.outputs.push_back({.array = field.interior(), .tolerance = {0, 0}});
    }
    problem.prepare = [&](const yoke::Config& config) {
        return [&, advance = Advance{queue.context(), config}](yoke::CommandQueue& timed) {
            advance(timed, from, to, {0, shape[0], 0, shape[1]}, pace);
        };
    };
    return yoke::autotune(queue.context(), problem);
}

}  // namespace water
