// A kernel that tunes itself at its first launch.
#pragma once

#include <yoke/api.hpp>
#include <yoke/autotune.hpp>
#include <yoke/launch.hpp>
#include <yoke/queue.hpp>
#include <yoke/search.hpp>

#include <array>
#include <concepts>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace yoke {
inline namespace v2 {

namespace detail {
class TunedKernelState;
struct UsersKey;
}  // namespace detail

struct TunedKernelOptions {
    CompileOptions compile{};  ///< Each parameter is added to its defines.
    SearchOptions search{};    ///< With neither a budget nor seconds: 60 configurations or 10 seconds.

    /// How far a candidate's reals may be from the reference's. By default it suits their dtype. A NaN equals a NaN.
    std::optional<Tolerance> tolerance{};

    /// The configuration whose results are right. By default it is the first that works.
    std::optional<Config> reference_config{};

    /// Another kernel of the source, whose results are right. It gets the reference configuration's defines and grid.
    std::string reference_kernel{};
};

/// It keeps a winner for each device and *key*. The key is the arguments' dtypes and their arrays' extents, each
/// rounded up to a power of two. Many threads may launch it at once.
class YOKE_API TunedKernel {
public:
    using GridFunction = std::function<Grid(const Config&)>;

    /// `name` is the kernel's in `source`. Compiles nothing. Throws InvalidArgument for a reference configuration that
    /// is not in the space.
    TunedKernel(const Context& context, std::string_view source, std::string_view name, const SearchSpace& space,
                TunedKernelOptions options = {});

    /// Enqueues one run of the winner, on the grid that `grid` gives for its configuration.
    ///
    /// If no winner is stored for this key, it first waits for all the context's queues and tunes on these arguments,
    /// putting back each VIEW, and each pointer's whole buffer, that is not `const`. YOKE_TUNE changes this. Throws as
    /// `CommandQueue::launch` and `autotune` do, or InvalidArgument if it would have to run candidates while the queue
    /// is being recorded.
    template <std::invocable<const Config&> GridOf, typename... Arguments>
        requires(!(std::convertible_to<const Arguments&, std::span<const Argument>> || ...))
    void launch(const CommandQueue& queue, const GridOf& grid, const Arguments&... arguments) const {
        launch(queue, GridFunction{std::cref(grid)},
               std::array<Argument, sizeof...(Arguments)>{Argument{arguments}...});
    }
    void launch(const CommandQueue& queue, const GridFunction& grid, std::span<const Argument> arguments) const;

    /// The same kernel, whose launches all have this key whatever their arguments are.
    [[nodiscard]] TunedKernel with_key(const Config& key) const;

private:
    detail::Shared<detail::TunedKernelState> state_;
    std::shared_ptr<const detail::UsersKey> key_;
};

}  // namespace v2
}  // namespace yoke
