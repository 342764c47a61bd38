#include <yoke/dimension.hpp>

#include "base/access.hpp"
#include "base/fail.hpp"
#include "base/rounding.hpp"
#include "operation/dimension_state.hpp"

#include <algorithm>
#include <bit>
#include <string_view>

namespace yoke {
inline namespace v2 {

using namespace detail;

namespace {

// Low enough that rounding up three times cannot overflow.
constexpr std::int64_t max_extent = std::int64_t{1} << 60;

std::int64_t in_range(std::string_view what, std::int64_t value, std::int64_t lowest) {
    if (value < lowest || value > max_extent) {
        fail("a dimension's {} must be from {} to 2^60, but is {}", what, lowest, value);
    }
    return value;
}

std::int64_t power_of_two(std::string_view what, std::int64_t value) {
    if (!std::has_single_bit(static_cast<std::uint64_t>(in_range(what, value, 1)))) {
        fail("a dimension's {} must be a power of two, but is {}", what, value);
    }
    return value;
}

Needs checked_needs(std::int64_t size, const Padding& padding) {
    const std::int64_t rounded = round_up(in_range("size", size, 0), in_range("round", padding.round, 1));
    return {std::max(rounded, in_range("minimum", padding.minimum, 0)), power_of_two("alignment", padding.alignment),
            power_of_two("hint", padding.hint), padding.exact};
}

const std::shared_ptr<DimensionState>& root_pointer(const Dimension& dimension) noexcept {
    const std::shared_ptr<DimensionState>* node = &Access::shared(dimension);
    while ((*node)->parent) node = &(*node)->parent;
    return *node;
}

}  // namespace

}  // namespace v2
}  // namespace yoke

namespace yoke::detail {

std::int64_t Needs::least() const noexcept {
    return round_up(minimum, alignment);
}

std::int64_t Needs::preferred() const noexcept {
    return exact || aliased || least() < hint ? least() : round_up(least(), hint);
}

bool Needs::met_by(std::int64_t padded) const noexcept {
    return exact ? padded == least() : padded >= minimum && padded % alignment == 0;
}

std::string Needs::to_string() const {
    if (exact) return fmt::format("exactly {}", least());
    return fmt::format("at least {}", least()) + (alignment > 1 ? fmt::format(" and a multiple of {}", alignment) : "");
}

DimensionState& root(const Dimension& dimension) noexcept {
    return *root_pointer(dimension);
}

}  // namespace yoke::detail

namespace yoke {
inline namespace v2 {

Dimension::Dimension(std::int64_t size, const Padding& padding)
    : state_{std::make_shared<DimensionState>(DimensionState{.size = size, .needs = checked_needs(size, padding)})} {}

std::int64_t Dimension::size() const noexcept {
    return state_->size;
}

std::int64_t Dimension::required_padded_size() const noexcept {
    return root(*this).needs.preferred();
}

bool Dimension::frozen() const noexcept {
    return root(*this).frozen;
}

void Dimension::link(const Dimension& other) const {
    std::shared_ptr<DimensionState> kept = root_pointer(*this);
    std::shared_ptr<DimensionState> joined = root_pointer(other);
    if (size() != other.size()) fail("cannot link dimensions of sizes {} and {}", size(), other.size());
    if (kept->frozen || joined->frozen) {
        fail("cannot link a dimension of size {} after an array has been bound to it", size());
    }
    if (kept == joined) return;

    const Needs& a = kept->needs;
    const Needs& b = joined->needs;
    const Needs merged{std::max(a.minimum, b.minimum), std::max(a.alignment, b.alignment), std::max(a.hint, b.hint),
                       a.exact || b.exact, a.aliased || b.aliased};
    for (const Needs& side : {a, b}) {
        if (side.exact && side.least() != merged.least()) {
            fail("cannot link a dimension of size {} that is padded to exactly {} with one that needs {}", size(),
                 side.least(), merged.least());
        }
    }

    if (kept->weight < joined->weight) std::swap(kept, joined);
    kept->uses.insert(kept->uses.end(), joined->uses.begin(), joined->uses.end());
    kept->needs = merged;
    kept->weight += joined->weight;
    joined->uses.clear();
    joined->parent = kept;
}

}  // namespace v2
}  // namespace yoke
