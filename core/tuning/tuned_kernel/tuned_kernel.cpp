#include <yoke/tuned_kernel.hpp>

#include "base/access.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "runtime/command/queue_state.hpp"
#include "tuning/mode.hpp"
#include "tuning/rig.hpp"
#include "tuning/tuned_kernel/capture.hpp"
#include "tuning/tuned_kernel/definition.hpp"
#include "tuning/tuned_kernel/launch_key.hpp"
#include "tuning/winners.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <shared_mutex>

namespace yoke::detail {
namespace {

constexpr std::size_t usual_budget = 60;
constexpr double usual_seconds = 10;

/// The nearest stored winner that gives the reference's results on these arguments, or else the reference.
Config choose_without_tuning(const KernelDefinition& definition, const TuningProblem& problem) {
    Rig rig{definition.context, problem, false};
    rig.allow_idle();
    const auto works = [&](const Config& config) { return rig.passes(problem, config); };
    const std::vector<Config> plain = definition.plain_configs();
    const auto reference = std::ranges::find_if(plain, works);
    const std::vector<Config> nearest = find_winners_of_like_keys(problem, definition.context.device().info());
    const auto winner = std::ranges::find_if(nearest, works);
    rig.put_back();
    if (winner != nearest.end()) return *winner;
    if (reference == plain.end())
        fail<Error>("YOKE_TUNE is never, but {} has no stored winner or reference_config that works", problem.name);
    return *reference;
}

}  // namespace

struct UsersKey {
    Config config;
    std::string text;  ///< It starts with a brace, as no PackedKey does.
};

class TunedKernelState {
public:
    struct Winner {
        Config config;
        Kernel kernel;
    };

    explicit TunedKernelState(KernelDefinition definition) : definition_{std::move(definition)} {}

    /// Null until `choose` has returned for the key. A winner stays where it is.
    [[nodiscard]] const Winner* find(std::string_view key) {
        const std::shared_lock lock{winners_mutex_};
        const auto found = winners_.find(key);
        return found != winners_.end() ? &found->second : nullptr;
    }

    const Winner& choose(std::string_view key, const Config& stored_key, const CommandQueue& queue,
                         const TunedKernel::GridFunction& grid, std::span<const Argument> arguments) {
        if (queue.context() != definition_.context)
            fail("kernel {} belongs to another context than the queue", definition_.name);
        const std::optional<Config> stored = stored_winner(stored_key);
        const std::string capture_folder = environment("YOKE_CAPTURE");
        if (stored && capture_folder.empty()) return keep(key, *stored);

        // Two threads that tuned at once would spoil each other's times.
        static std::recursive_mutex one_at_a_time;
        const std::scoped_lock choosing{one_at_a_time};
        if (const Winner* const known = find(key)) return *known;
        if (Access::state(queue).recorder() != nullptr) {
            fail(
                "{} cannot be {} in a recording, whose earlier commands have not made its data yet: launch it once, on "
                "arrays of these sizes, before the recording",
                definition_.name, capture_folder.empty() ? "tuned" : "captured");
        }
        const PosedLaunch launch{definition_, queue, grid, arguments};
        if (!capture_folder.empty()) capture(launch, stored_key, queue, capture_folder);
        return keep(key, stored ? *stored : best_for(launch.problem(stored_key)));
    }

private:
    [[nodiscard]] std::optional<Config> stored_winner(const Config& key) const {
        if (tune_mode() == TuneMode::afresh) return std::nullopt;
        const std::vector<Match> stored = find_winners(definition_.identity(key), definition_.context.device().info());
        return !stored.empty() && stored.front().exact ? std::optional{stored.front().config} : std::nullopt;
    }

    [[nodiscard]] Config best_for(const TuningProblem& problem) const {
        if (tune_mode() == TuneMode::never) return choose_without_tuning(definition_, problem);
        return autotune(definition_.context, problem, {.search = definition_.options.search});
    }

    /// Of two threads with one key, the first to get here wins.
    const Winner& keep(std::string_view key, Config config) {
        Kernel kernel = definition_.compile(config).kernel(definition_.name);
        const std::scoped_lock lock{winners_mutex_};
        return winners_.emplace(key, Winner{std::move(config), std::move(kernel)}).first->second;
    }

    KernelDefinition definition_;
    std::shared_mutex winners_mutex_;
    std::map<std::string, Winner, std::less<>> winners_;
};

}  // namespace yoke::detail

namespace yoke {
inline namespace v2 {

using namespace detail;

namespace {

TunedKernelOptions checked(TunedKernelOptions options, std::string_view name, const SearchSpace& space) {
    if (options.reference_config && !space.contains(*options.reference_config))
        fail("the reference of {}, {}, is not in its space", name, options.reference_config->to_string());
    if (!options.search.budget && !options.search.seconds) {
        options.search.budget = usual_budget;
        options.search.seconds = usual_seconds;
    }
    return options;
}

}  // namespace

TunedKernel::TunedKernel(const Context& context, std::string_view source, std::string_view name,
                         const SearchSpace& space, TunedKernelOptions options)
    : state_{std::make_shared<TunedKernelState>(KernelDefinition{context, std::string{source}, std::string{name}, space,
                                                                 checked(std::move(options), name, space)})} {}

void TunedKernel::launch(const CommandQueue& queue, const GridFunction& grid,
                         std::span<const Argument> arguments) const {
    if (!grid) fail("a tuned kernel needs a function that gives its grid, but got an empty one");
    const PackedKey packed{key_ ? std::span<const Argument>{} : arguments};
    const std::string_view key = key_ ? key_->text : packed.bytes();
    const TunedKernelState::Winner* winner = state_->find(key);
    if (winner == nullptr)
        winner = &state_->choose(key, key_ ? key_->config : key_for(arguments), queue, grid, arguments);
    queue.launch(winner->kernel, grid(winner->config), arguments);
}

TunedKernel TunedKernel::with_key(const Config& key) const {
    TunedKernel keyed = *this;
    keyed.key_ = std::make_shared<const UsersKey>(UsersKey{key, encode(key)});
    return keyed;
}

}  // namespace v2
}  // namespace yoke
