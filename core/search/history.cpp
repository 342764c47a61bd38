#include "search/history.hpp"

#include <cmath>
#include <numeric>
#include <utility>

namespace yoke::detail {

History::History(std::size_t space_size) : indices_(space_size), untried_count_{space_size} {
    std::iota(indices_.begin(), indices_.end(), 0U);
    positions_ = indices_;
}

void History::start(std::size_t index) {
    const std::uint32_t last = indices_[--untried_count_];
    std::swap(indices_[positions_[index]], indices_[untried_count_]);
    std::swap(positions_[index], positions_[last]);
    pending_.push_back(index);
}

void History::finish(std::size_t index, std::optional<double> score) {
    if (is_untried(index)) start(index);
    if (std::erase(pending_, index) == 0) return;
    outcomes_.push_back({index, score && !std::isnan(*score) ? *score : failed});
}

}  // namespace yoke::detail
