#include "layout/overlap.hpp"

#include "support/catch.hpp"
#include "support/random.hpp"

#include <algorithm>
#include <set>

namespace {

using yoke::detail::Footprint;

Footprint random_footprint(test::Random& random) {
    Footprint footprint{{.offset = random.between(0, 60)}, random.pick<std::int64_t>({1, 1, 2, 4, 7})};
    for (int axes = random.between(0, 3); axes != 0; --axes) {
        footprint.starts.shape.push_back(random.one_in(30) ? 0 : random.between(1, 5));
        footprint.starts.strides.push_back(random.between(-40, 40));
    }
    return footprint;
}

std::set<std::int64_t> every_byte(const Footprint& footprint) {
    std::set<std::int64_t> bytes;
    for (std::int64_t i = 0; i != footprint.element_bytes; ++i) bytes.insert(footprint.starts.offset + i);
    for (std::size_t axis = 0; axis != footprint.starts.shape.rank(); ++axis) {
        for (const std::int64_t byte : std::exchange(bytes, {})) {
            for (std::int64_t i = 0; i != footprint.starts.shape[axis]; ++i)
                bytes.insert(byte + i * footprint.starts.strides[axis]);
        }
    }
    return bytes;
}

}  // namespace

TEST_CASE("small footprints overlap exactly when a walk of their indices finds a common byte") {
    test::Random random{7};
    int overlapping = 0;
    int misjudged = 0;
    for (int round = 0; round != 20000; ++round) {
        const Footprint a = random_footprint(random);
        const Footprint b = random_footprint(random);
        const std::set<std::int64_t> of_a = every_byte(a);
        const bool common = std::ranges::any_of(every_byte(b), [&](std::int64_t byte) { return of_a.contains(byte); });
        overlapping += common ? 1 : 0;
        misjudged += may_overlap(a, b) != common ? 1 : 0;
    }
    CHECK(misjudged == 0);
    CHECK((overlapping > 4000 && overlapping < 16000));
}

TEST_CASE("the usual parts of a large array are told apart") {
    constexpr std::int64_t side = 1 << 20;
    const auto columns = [](std::int64_t first, std::int64_t count, std::int64_t step) {
        return Footprint{{{side, count}, {4 * side, 4 * step}, 4 * first}, 4};
    };
    CHECK_FALSE(may_overlap(columns(0, side / 2, 1), columns(side / 2, side / 2, 1)));
    CHECK_FALSE(may_overlap(columns(0, side / 2, 2), columns(side - 1, side / 2, -2)));
    CHECK(may_overlap(columns(0, side / 2 + 1, 1), columns(side / 2, side / 2, 1)));
}
