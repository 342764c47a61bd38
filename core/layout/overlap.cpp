#include "layout/overlap.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>

namespace yoke::detail {
namespace {

constexpr int most_guesses = 2000;

/// The sums `stride * index + ...`, with each index from 0 to a limit of its own.
class Sums {
public:
    void add(std::int64_t stride, std::int64_t last_index) {
        if (stride == 0 || last_index == 0) return;
        Term* const end = terms_.data() + count_;
        Term* const place = std::find_if(terms_.data(), end, [&](const Term& term) { return term.stride <= stride; });
        if (place != end && place->stride == stride) {
            place->last_index += last_index;
        } else {
            std::move_backward(place, end, end + 1);
            *place = {stride, last_index};
            ++count_;
        }
    }

    /// Whether one of them lies in [low, high].
    bool may_reach(std::int64_t low, std::int64_t high) {
        for (std::size_t i = count_; i-- > 0;) {
            terms_[i].largest_sum = terms_[i].stride * terms_[i].last_index + terms_[i + 1].largest_sum;
            terms_[i].common_factor = std::gcd(terms_[i].stride, terms_[i + 1].common_factor);
        }
        return search(0, low, high);
    }

private:
    struct Term {
        std::int64_t stride = 0;
        std::int64_t last_index = 0;
        std::int64_t largest_sum = 0;  // Of this term and those after it, as the factor is.
        std::int64_t common_factor = 0;
    };

    /// With the longest stride first, few indices leave a rest that the later terms can make up.
    bool search(std::size_t first, std::int64_t low, std::int64_t high) {
        const Term& term = terms_[first];
        if (high < 0 || low > term.largest_sum) return false;
        if (low <= 0) return true;
        if (high / term.common_factor * term.common_factor < low) return false;
        const std::int64_t shortfall = std::max<std::int64_t>(low - terms_[first + 1].largest_sum, 0);
        const std::int64_t last = std::min(high / term.stride, term.last_index);
        for (std::int64_t index = (shortfall + term.stride - 1) / term.stride; index <= last; ++index) {
            if (++guesses_ > most_guesses) return true;
            if (search(first + 1, low - index * term.stride, high - index * term.stride)) return true;
        }
        return false;
    }

    std::array<Term, 2 * max_rank + 1> terms_{};  // By falling stride, with an empty one after the last.
    std::size_t count_ = 0;
    int guesses_ = 0;
};

}  // namespace

Footprint footprint_of(const Layout& layout, std::int64_t element_bytes, std::int64_t shift) {
    Footprint footprint{{layout.shape, {}, shift + layout.offset * element_bytes}, element_bytes};
    // The stride of an axis with one element is never used, and may be anything.
    for (std::size_t axis = 0; axis != layout.shape.rank(); ++axis)
        footprint.starts.strides.push_back(layout.shape[axis] > 1 ? layout.strides[axis] * element_bytes : 0);
    return footprint;
}

// An element of `a` is its lowest plus a sum of strides, and one of `b` is its highest less such a sum. So the two meet
// if the strides of both can together bridge the gap between those ends, give or take an element's size.
bool may_overlap(const Footprint& a, const Footprint& b) {
    if (std::ranges::count(a.starts.shape, 0) != 0 || std::ranges::count(b.starts.shape, 0) != 0) return false;
    Sums sums;
    std::int64_t gap = b.starts.offset - a.starts.offset;
    for (const Footprint* side : {&a, &b}) {
        for (std::size_t axis = 0; axis != side->starts.shape.rank(); ++axis) {
            const std::int64_t stride = side->starts.strides[axis];
            const std::int64_t last_index = side->starts.shape[axis] - 1;
            if (side == &a ? stride < 0 : stride > 0) gap += std::abs(stride) * last_index;
            sums.add(std::abs(stride), last_index);
        }
    }
    return sums.may_reach(gap - a.element_bytes + 1, gap + b.element_bytes - 1);
}

}  // namespace yoke::detail
