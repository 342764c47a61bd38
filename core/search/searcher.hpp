// The search, one step at a time, for callers that evaluate several configurations at once or resume a run.
#pragma once

#include <yoke/search.hpp>

#include <cstddef>
#include <memory>
#include <optional>

namespace yoke::detail {

class Searcher {
public:
    /// Enumerates the space, which must outlive it. Throws InvalidArgument for an empty space or budget.
    /// The limits in `options` only inform the strategy: the caller decides when to stop.
    Searcher(const SearchSpace& space, const SearchOptions& options);
    ~Searcher();
    Searcher(const Searcher&) = delete;
    Searcher& operator=(const Searcher&) = delete;

    [[nodiscard]] std::size_t space_size() const noexcept;

    /// A configuration that has been neither asked for nor told of; empty when there is none left.
    /// Several may be asked for before any of their scores is told.
    [[nodiscard]] std::optional<Config> ask();

    /// Gives a score, or nothing for a failure. The configuration is in the space, but need not have been asked for.
    void tell(const Config& config, std::optional<double> score);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace yoke::detail
