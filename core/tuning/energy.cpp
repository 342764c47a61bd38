#include "tuning/energy.hpp"

#include "base/access.hpp"
#include "base/fail.hpp"
#include "runtime/context/context_state.hpp"

#include <algorithm>
#include <chrono>

namespace yoke::detail {
namespace {

constexpr double seconds_between_readings = 0.005;
constexpr std::chrono::milliseconds least_measurement{300};
constexpr std::chrono::seconds longest_wait_for_counter{5};

double read_counter(const Context& context) {
    if (const std::optional<double> joules = Access::state(context).device().driver->joules_used()) return *joules;
    fail<Unsupported>("{} does not tell its energy: that needs NVIDIA's NVML, and a GPU from Volta on",
                      context.device().info().name);
}

}  // namespace

void require_energy_counter(const Context& context) {
    read_counter(context);
}

double energy_of(const CommandQueue& queue, const std::function<void()>& enqueue, double seconds) {
    using Clock = std::chrono::steady_clock;
    const auto batch = static_cast<int>(std::clamp(seconds_between_readings / seconds, 1.0, 1000.0));
    double joules = read_counter(queue.context());
    double runs = 0;
    // The measurement starts and ends just as the counter moves, so that it covers the same time as the runs.
    const auto run_until_counter_moves = [&] {
        const Clock::time_point deadline = Clock::now() + longest_wait_for_counter;
        for (const double before = joules; joules == before; joules = read_counter(queue.context())) {
            if (Clock::now() > deadline) fail<Error>("the device's counter of energy does not move");
            for (int i = 0; i != batch; ++i) enqueue();
            queue.finish();
            runs += batch;
        }
    };
    run_until_counter_moves();
    const double at_start = joules;
    runs = 0;
    for (const Clock::time_point end = Clock::now() + least_measurement; Clock::now() < end;) run_until_counter_moves();
    return (joules - at_start) / runs;
}

}  // namespace yoke::detail
