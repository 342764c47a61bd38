#include "runtime/command/recording/ordering.hpp"
#include "support/catch.hpp"
#include "support/random.hpp"

#include <bitset>
#include <optional>

namespace {

using yoke::detail::Ordering;
using Touches = std::vector<Ordering::Touch>;

/// Byte by byte.
bool conflict(const Touches& first, const Touches& second) {
    for (const Ordering::Touch& a : first) {
        for (const Ordering::Touch& b : second) {
            for (std::uintptr_t byte = a.range.begin; byte != a.range.end; ++byte) {
                if ((a.writes || b.writes) && a.range.space == b.range.space && b.range.begin <= byte &&
                    byte < b.range.end)
                    return true;
            }
        }
    }
    return false;
}

std::size_t edges_of(const Ordering& ordering) {
    std::size_t edges = 0;
    for (std::size_t command = 0; command != ordering.size(); ++command) edges += ordering.predecessors(command).size();
    return edges;
}

}  // namespace

TEST_CASE("a command follows just those that conflicts and barriers put before it", "[recording]") {
    constexpr std::size_t count = 60;
    using Ancestors = std::bitset<count>;
    test::Random random{17};
    for (int round = 0; round != 300; ++round) {
        Ordering ordering;
        std::vector<std::optional<Touches>> commands;  // Empty for a barrier.
        std::vector<Ancestors> expected(count);
        std::vector<Ancestors> found(count);
        for (std::size_t next = 0; next != count; ++next) {
            Touches touches;
            for (int left = random.between(0, 3); left != 0; --left) {
                const auto begin = random.between<std::uintptr_t>(0, 30);
                touches.push_back(
                    {{random.between<std::uintptr_t>(0, 2), begin, begin + random.between(0U, 9U)}, random.one_in(3)});
            }
            commands.push_back(random.one_in(25) ? std::nullopt : std::optional{touches});
            commands.back() ? ordering.add(touches) : ordering.add_barrier();

            for (std::size_t earlier = 0; earlier != next; ++earlier) {
                const std::optional<Touches>& other = commands[earlier];
                if (!commands.back() || !other || conflict(*other, touches))
                    (expected[next] |= expected[earlier]).set(earlier);
            }
            for (const std::size_t earlier : ordering.predecessors(next)) (found[next] |= found[earlier]).set(earlier);
        }
        REQUIRE(found == expected);
    }
}

TEST_CASE("an edge that others imply is left out", "[recording]") {
    Ordering ordering;
    ordering.add(Touches{{{0, 0, 8}, true}});
    ordering.add(Touches{{{0, 0, 8}, false}, {{1, 0, 8}, true}});
    ordering.add(Touches{{{0, 0, 8}, false}, {{1, 0, 8}, false}});
    CHECK(ordering.predecessors(2) == std::vector<std::size_t>{1});
}

TEST_CASE("edges grow in proportion to the commands, and still keep conflicts in order", "[recording]") {
    constexpr std::size_t rows = 50'000;
    const bool rows_first = GENERATE(true, false);
    Ordering ordering;
    for (const bool by_rows : {rows_first, !rows_first}) {
        for (std::size_t row = 0; row != rows; ++row)
            ordering.add(
                Touches{by_rows ? Ordering::Touch{{0, row, row + 1}, true} : Ordering::Touch{{0, 0, rows}, false}});
    }
    CHECK(edges_of(ordering) <= 40 * ordering.size());

    // Each of the second half conflicts with all of the first, so it must lead back to one that waits for them all.
    std::vector<bool> after_first_half(ordering.size());
    for (std::size_t command = rows; command != ordering.size(); ++command) {
        const std::vector<std::size_t>& before = ordering.predecessors(command);
        after_first_half[command] =
            (before.size() == rows && before.back() == rows - 1) ||
            std::ranges::any_of(before, [&](std::size_t other) { return bool{after_first_half[other]}; });
    }
    CHECK(std::ranges::count(after_first_half, true) == rows);
}
