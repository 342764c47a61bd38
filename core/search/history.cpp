#include "search/history.hpp"

namespace yoke::detail {

void History::start(std::size_t index) {
    const std::size_t last = indices_[--untried_count_];
    const std::size_t vacated = positions_[index];
    indices_.changed[vacated] = last;
    positions_.changed[last] = vacated;
    positions_.changed[index] = untried_count_;
    pending_.push_back(index);
}

void History::finish(std::size_t index, std::optional<double> score) {
    if (is_untried(index)) start(index);
    if (std::erase(pending_, index) == 0) return;
    outcomes_.push_back({index, or_failed(score)});
}

}  // namespace yoke::detail
