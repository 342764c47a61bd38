#include "search/prior.hpp"

#include "search/history.hpp"

#include <algorithm>

namespace yoke::detail {
namespace {

constexpr std::size_t most_suggestions = 5;

/// Whether they differ in at most one parameter. The search finds such neighbours by itself.
bool are_alike(const Enumeration& enumeration, std::size_t a, std::size_t b) {
    const std::uint64_t first = enumeration.code(a);
    const std::uint64_t second = enumeration.code(b);
    int differences = 0;
    for (std::size_t parameter = 0; parameter != enumeration.parameters().size(); ++parameter)
        differences += enumeration.choice(first, parameter) != enumeration.choice(second, parameter) ? 1 : 0;
    return differences <= 1;
}

}  // namespace

std::vector<std::size_t> suggestions_from(std::span<const SearchResult::Trial> prior, const Enumeration& enumeration) {
    std::vector<History::Outcome> ranking;
    for (const auto& [config, score] : prior) {
        if (const std::optional<std::size_t> index = enumeration.find(config))
            ranking.push_back({*index, History::or_failed(score)});
    }
    std::ranges::stable_sort(ranking, {}, &History::Outcome::score);

    std::vector<std::size_t> suggestions;
    for (const History::Outcome& outcome : std::span{ranking}.first((ranking.size() + 1) / 2)) {
        if (outcome.score == History::failed || suggestions.size() == most_suggestions) break;
        const auto is_alike = [&](std::size_t better) { return are_alike(enumeration, better, outcome.index); };
        if (std::ranges::none_of(suggestions, is_alike)) suggestions.push_back(outcome.index);
    }
    return suggestions;
}

}  // namespace yoke::detail
