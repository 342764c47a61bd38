#include "support/catch.hpp"
#include "support/random.hpp"

#include <algorithm>

using yoke::Dimension;

TEST_CASE("a dimension's padded size follows its needs", "[operations]") {
    const auto padded = [](std::int64_t size, const yoke::Padding& padding) {
        return Dimension{size, padding}.required_padded_size();
    };
    CHECK(padded(30, {.round = 7, .alignment = 4}) == 36);
    CHECK(padded(1100, {.round = 200, .hint = 32}) == 1216);
    CHECK(padded(1100, {.hint = 32, .exact = true}) == 1100);
    CHECK(padded(18, {.alignment = 8, .hint = 128}) == 24);
    CHECK(padded(22, {.alignment = 8, .exact = true}) == 24);
    CHECK(padded(22, {.minimum = 28}) == 28);
    CHECK(padded(31, {.hint = 32}) == 31);
    CHECK(padded(33, {.hint = 32}) == 64);
    CHECK(padded(0, {.round = 7, .alignment = 4, .hint = 32}) == 0);
}

TEST_CASE("a dimension refuses values that are out of range", "[operations]") {
    CHECK_FAILS(InvalidArgument, "size must be from 0 to 2^60, but is -1", Dimension{-1});
    CHECK_FAILS(InvalidArgument, "size must be from 0", Dimension{SIZE_MAX});
    CHECK_FAILS(InvalidArgument, "round must be from 1", Dimension{4, {.round = 0}});
    CHECK_FAILS(InvalidArgument, "minimum must be from 0", Dimension{4, {.minimum = INT64_MAX}});
    CHECK_FAILS(InvalidArgument, "alignment must be a power of two, but is 6", Dimension{4, {.alignment = 6}});
    CHECK_FAILS(InvalidArgument, "hint must be a power of two, but is 3", Dimension{4, {.hint = 3}});
}

TEST_CASE("a link that would change an exact size fails in either order, and changes nothing", "[operations]") {
    const Dimension roomy{22, {.minimum = 28}};
    const Dimension exact{22, {.exact = true}};
    CHECK_FAILS(InvalidArgument, "exactly 22 with one that needs 28", roomy.link(exact));
    CHECK_FAILS(InvalidArgument, "exactly 22 with one that needs 28", exact.link(roomy));
    CHECK_FAILS(InvalidArgument, "sizes 22 and 23", roomy.link(23));
    CHECK(roomy.required_padded_size() == 28);
    CHECK(exact.required_padded_size() == 22);

    const Dimension hinted{22, {.hint = 16}};
    hinted.link(exact);
    CHECK(hinted.required_padded_size() == 22);
    CHECK_FAILS(InvalidArgument, "exactly 22", hinted.link(roomy));
}

TEST_CASE("linked dimensions share the greatest of their needs, in whatever order", "[operations]") {
    test::Random random{5};
    for (int round = 0; round < 200; ++round) {
        const int size = random.between(1, 100);
        std::vector<Dimension> dimensions;
        std::vector<yoke::Padding> needs;
        for (std::size_t i = 0; i < 6; ++i) {
            needs.push_back({.minimum = random.between(0, 120), .alignment = 1 << random.between(0, 4)});
            dimensions.emplace_back(size, needs.back());
            if (i == 0) continue;
            const Dimension& other = dimensions[random.between(std::size_t{0}, i - 1)];
            random.one_in(2) ? other.link(dimensions.back()) : dimensions.back().link(other);
        }
        std::int64_t expected = size;
        const auto unmet = [&](const yoke::Padding& need) {
            return expected < need.minimum || expected % need.alignment != 0;
        };
        while (std::ranges::any_of(needs, unmet)) ++expected;
        for (const Dimension& dimension : dimensions) REQUIRE(dimension.required_padded_size() == expected);
    }
}
