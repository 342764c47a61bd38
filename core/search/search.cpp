// A whole search in one call.
#include <yoke/search.hpp>

#include "base/fail.hpp"
#include "search/searcher.hpp"

#include <chrono>
#include <cmath>
#include <utility>

namespace yoke {
inline namespace v2 {

SearchResult search(const SearchSpace& space, const std::function<std::optional<double>(const Config&)>& score,
                    const SearchOptions& options) {
    if (!score) fail("a search needs a function that scores a configuration");
    const auto start = std::chrono::steady_clock::now();
    detail::Searcher searcher{space, options};

    SearchResult result;
    const auto is_spent = [&] {
        const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
        return result.trials.size() == options.budget || (options.seconds && elapsed.count() >= *options.seconds);
    };
    bool has_best = false;
    while (std::optional<Config> config = searcher.ask()) {
        std::optional<double> value = score(*config);
        if (value && std::isnan(*value)) value.reset();
        searcher.tell(*config, value);
        if (value && (!has_best || *value < result.best_score)) {
            has_best = true;
            result.best = *config;
            result.best_score = *value;
        }
        result.trials.push_back({std::move(*config), value});
        if (is_spent()) break;
    }
    if (!has_best) {
        fail<Error>("every configuration failed: {} tried, the first being {{{}}}", result.trials.size(),
                    result.trials.front().config.to_string());
    }
    return result;
}

}  // namespace v2
}  // namespace yoke
