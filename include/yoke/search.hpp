// Looking for the configuration with the lowest score. Nothing here needs a device.
#pragma once

#include <yoke/api.hpp>
#include <yoke/config.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace yoke {
inline namespace v2 {

namespace detail {

struct Condition {
    std::vector<std::string> names;
    std::function<bool(const Config&)> holds;
};

}  // namespace detail

/// Every combination of some parameters' values that meets some conditions.
class YOKE_API SearchSpace {
public:
    struct Parameter {
        std::string name;
        std::vector<Value> values;
    };

    /// Throws InvalidArgument for a name or a value that is there already, for no values, or for a NaN.
    void add(std::string name, std::vector<Value> values);
    template <typename T>
    void add(std::string name, const std::vector<T>& values) {
        add(std::move(name), std::vector<Value>(values.begin(), values.end()));
    }

    /// `holds` is given just the named parameters, as soon as they have values, so that whole branches are pruned.
    /// Throws InvalidArgument for a name that has not been added.
    void require(std::vector<std::string> names, std::function<bool(const Config&)> holds);

    [[nodiscard]] const std::vector<Parameter>& parameters() const noexcept { return parameters_; }

    /// The number of configurations. Throws InvalidArgument for a space past the limits in the manual.
    [[nodiscard]] std::size_t count() const;

    /// Whether the configuration has exactly these parameters, with listed values that meet the conditions.
    [[nodiscard]] bool contains(const Config& config) const;

private:
    friend detail::Access;

    std::vector<Parameter> parameters_;
    std::vector<detail::Condition> conditions_;
};

/// `learning` models the scores so far to choose the next configuration. `random` is there to compare it with.
enum class Strategy : std::uint8_t { learning, random };

struct SearchResult {
    struct Trial {
        Config config;
        std::optional<double> score;  ///< Empty if it failed.
    };

    Config best;
    double best_score = 0;
    std::vector<Trial> trials;  ///< In the order in which they ran. No configuration is there twice.
};

/// The search ends at the first limit that it reaches. With none, it tries every configuration.
struct SearchOptions {
    std::optional<std::size_t> budget{};  ///< In evaluations, failed ones included.
    std::optional<double> seconds{};
    std::uint64_t seed = 0;  ///< The same seed and scores give the same trials.
    Strategy strategy = Strategy::learning;

    /// The `trials` of an earlier search of a like problem, such as on another device, for `learning` to start from.
    /// Only the order of their scores matters. They use no budget, and those that are not in the space are ignored.
    std::vector<SearchResult::Trial> prior{};
};

/// `score` returns nothing, or NaN, for a configuration that failed. Lower is better.
/// Throws InvalidArgument for an empty space or budget, Error if every trial fails, and whatever `score` throws.
YOKE_API SearchResult search(const SearchSpace& space, const std::function<std::optional<double>(const Config&)>& score,
                             const SearchOptions& options = {});

}  // namespace v2
}  // namespace yoke
