// What an earlier search of a like problem suggests. It may mislead, so it only proposes candidates.
#pragma once

#include "search/enumeration.hpp"

#include <span>
#include <vector>

namespace yoke::detail {

/// Some of its best configurations, the very best first, that are not much like each other.
std::vector<std::size_t> suggestions_from(std::span<const SearchResult::Trial> prior, const Enumeration& enumeration);

}  // namespace yoke::detail
