// The layout functions, on random layouts, against a walk of every index.
#include "layout/layout.hpp"

#include "layout/merge.hpp"
#include "layout/region.hpp"
#include "layout/views.hpp"
#include "support/catch.hpp"
#include "support/random.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace {

using yoke::detail::Layout;
using Numbers = std::vector<std::int64_t>;

/// For each axis, how far each of its positions is from the start.
using AxisSteps = std::vector<Numbers>;

AxisSteps steps_of(const Layout& layout) {
    AxisSteps steps(layout.shape.rank());
    for (std::size_t axis = 0; axis != steps.size(); ++axis) {
        for (std::int64_t i = 0; i != layout.shape[axis]; ++i) steps[axis].push_back(i * layout.strides[axis]);
    }
    return steps;
}

/// Where every element lies, in row-major order.
Numbers walk(std::int64_t offset, const AxisSteps& axes) {
    Numbers places{offset};
    for (const Numbers& steps : axes) {
        for (const std::int64_t place : std::exchange(places, {})) {
            for (const std::int64_t step : steps) places.push_back(place + step);
        }
    }
    return places;
}

Numbers walk(const Layout& layout) {
    return walk(layout.offset, steps_of(layout));
}

/// The positions that Python's slice takes, by its definition.
Numbers positions_in(const yoke::Slice& slice, std::int64_t extent) {
    const bool forwards = slice.step > 0;
    const auto resolve = [&](std::int64_t bound) { return bound < 0 ? bound + extent : bound; };
    Numbers taken;
    for (std::int64_t n = 0; n != extent; ++n) {
        const std::int64_t i = forwards ? n : extent - 1 - n;
        const bool started = !slice.start || (forwards ? i >= resolve(*slice.start) : i <= resolve(*slice.start));
        const bool stopped = slice.stop && (forwards ? i >= resolve(*slice.stop) : i <= resolve(*slice.stop));
        if (started && !stopped && (taken.empty() || (i - taken.front()) % slice.step == 0)) taken.push_back(i);
    }
    return taken;
}

struct RandomLayouts {
    static constexpr int rounds = 3000;

    test::Random random{11};

    yoke::Shape shape() {
        yoke::Shape made;
        for (int axes = random.between(0, 4); axes != 0; --axes) made.push_back(random.between(1, 4));
        return made;
    }

    Numbers shuffled_axes(std::size_t rank) {
        Numbers order(rank);
        std::iota(order.begin(), order.end(), 0);
        for (std::size_t i = 1; i < rank; ++i) std::swap(order[i], order[random.between(std::size_t{0}, i)]);
        return order;
    }

    /// Dense or with gaps, perhaps with its axes reordered and reversed. No element is repeated.
    Layout layout(const yoke::Shape& of_shape, bool dense = false) {
        Numbers order = shuffled_axes(of_shape.rank());
        if (random.one_in(2)) std::ranges::sort(order, std::greater{});
        Numbers strides(order.size());
        std::int64_t span = 1;
        for (const std::int64_t axis : order) {
            if (!dense && random.one_in(4)) span += random.between(1, 3);
            strides[static_cast<std::size_t>(axis)] = random.one_in(5) ? -span : span;
            span *= of_shape[static_cast<std::size_t>(axis)];
        }
        return {of_shape, yoke::Strides{strides}, span + random.between(0, 9)};
    }

    std::optional<std::int64_t> bound() {
        return random.one_in(3) ? std::nullopt : std::optional<std::int64_t>{random.between(-6, 6)};
    }
};

/// Which place of one layout goes with which of another, in no particular order.
std::vector<std::pair<std::int64_t, std::int64_t>> pairing(const Layout& a, const Layout& b) {
    std::vector<std::pair<std::int64_t, std::int64_t>> pairs;
    std::ranges::transform(walk(a), walk(b), std::back_inserter(pairs), [](auto x, auto y) { return std::pair{x, y}; });
    std::ranges::sort(pairs);
    return pairs;
}

}  // namespace

TEST_CASE_METHOD(RandomLayouts, "a slice holds the elements that Python's indices name") {
    int wrong = 0;
    for (int round = 0; round != rounds; ++round) {
        const Layout whole = layout(shape());
        std::vector<yoke::Index> indices;
        std::int64_t offset = whole.offset;
        AxisSteps kept;
        for (const Numbers& steps : steps_of(whole)) {
            if (random.one_in(6)) {
                indices.emplace_back(yoke::new_axis);
                kept.push_back({0});
            }
            const auto extent = std::ssize(steps);
            if (random.one_in(4)) {
                const std::int64_t position = random.between(-extent, extent - 1);
                indices.emplace_back(position);
                offset += steps[static_cast<std::size_t>((position + extent) % extent)];
                continue;
            }
            const yoke::Slice slice{bound(), bound(), random.pick<std::int64_t>({1, 1, 2, 3, -1, -2})};
            indices.emplace_back(slice);
            kept.emplace_back();
            for (const std::int64_t i : positions_in(slice, extent))
                kept.back().push_back(steps[static_cast<std::size_t>(i)]);
        }
        const Layout part = sliced(whole, indices);
        const bool right_shape =
            std::ranges::equal(part.shape, kept, {}, {}, [](const Numbers& n) { return std::ssize(n); });
        wrong += right_shape && walk(part) == walk(offset, kept) ? 0 : 1;
    }
    CHECK(wrong == 0);
}

TEST_CASE_METHOD(RandomLayouts, "permuting reorders the axes, and broadcasting repeats those of one element") {
    int wrong = 0;
    for (int round = 0; round != rounds; ++round) {
        const Layout original = layout(shape());
        const AxisSteps steps = steps_of(original);
        const Numbers order = shuffled_axes(steps.size());
        AxisSteps reordered;
        for (const std::int64_t axis : order) reordered.push_back(steps[static_cast<std::size_t>(axis)]);
        wrong += walk(permuted(original, yoke::Shape{order})) == walk(original.offset, reordered) ? 0 : 1;

        AxisSteps repeated(random.between(0U, 2U), Numbers{0});
        repeated.insert(repeated.end(), steps.begin(), steps.end());
        yoke::Shape wider;
        for (Numbers& axis : repeated) {
            if (axis.size() == 1) axis.resize(random.between(0U, 3U));
            wider.push_back(std::ssize(axis));
        }
        wrong += walk(broadcast(original, wider)) == walk(original.offset, repeated) ? 0 : 1;
    }
    CHECK(wrong == 0);
}

TEST_CASE_METHOD(RandomLayouts, "a layout is contiguous exactly when its places count up by one") {
    int wrong = 0;
    int contiguous = 0;
    for (int round = 0; round != rounds; ++round) {
        const Layout some = layout(shape());
        const Numbers places = walk(some);
        const bool counts_up =
            std::ranges::adjacent_find(places, [](auto a, auto b) { return b != a + 1; }) == places.end();
        const auto [low, high] = yoke::detail::checked_reach(some.shape, some.strides, yoke::dtype<float>);
        contiguous += counts_up ? 1 : 0;
        wrong += is_contiguous(some) == counts_up ? 0 : 1;
        wrong +=
            some.offset + low == std::ranges::min(places) && some.offset + high == std::ranges::max(places) + 1 ? 0 : 1;
    }
    CHECK(wrong == 0);
    CHECK((contiguous > rounds / 5 && contiguous < 4 * rounds / 5));
}

TEST_CASE_METHOD(RandomLayouts, "joining axes keeps the order of the elements, and merging keeps their partners") {
    int wrong = 0;
    for (int round = 0; round != rounds; ++round) {
        const yoke::Shape common = shape();
        const std::array original{layout(common), layout(common)};
        std::array joined = original;
        join_axes(std::span<Layout>{joined});
        wrong += walk(joined[0]) == walk(original[0]) && walk(joined[1]) == walk(original[1]) ? 0 : 1;

        std::array merged = original;
        merge_axes(std::span<Layout>{merged});
        wrong += pairing(merged[0], merged[1]) == pairing(original[0], original[1]) ? 0 : 1;
        wrong += std::ranges::is_sorted(walk(merged[0])) ? 0 : 1;

        std::array dense{layout(common, true)};
        merge_axes(std::span<Layout>{dense});
        wrong += dense[0].shape.rank() <= 1 ? 0 : 1;
    }
    CHECK(wrong == 0);
}

TEST_CASE_METHOD(RandomLayouts, "a copy's region moves each byte to its place, in one piece or in many") {
    using yoke::detail::End;
    const auto with_bytes = [](Layout layout, std::int64_t count) {
        layout.shape.push_back(count);
        layout.strides.push_back(1);
        return layout;
    };
    const auto moves = [&](const yoke::detail::Region& region) {
        return pairing(with_bytes(region.starts(End::src), region.width),
                       with_bytes(region.starts(End::dest), region.width));
    };
    int wrong = 0;
    for (int round = 0; round != rounds; ++round) {
        const yoke::Shape common = shape();
        const Layout src = layout(common);
        const Layout dest = layout(common);
        const std::int64_t size = random.between(1, 3);
        decltype(pairing(src, dest)) expected;
        for (const auto& [from, to] : pairing(src, dest)) {
            for (std::int64_t byte = 0; byte != size; ++byte)
                expected.emplace_back(from * size + byte, to * size + byte);
        }
        const yoke::detail::Region region = region_of(src, dest, static_cast<std::size_t>(size));
        wrong += moves(region) == expected && moves(simplify(region, End::src)) == expected ? 0 : 1;

        const std::int64_t limit = random.between(1, 40);
        const yoke::detail::Pieces pieces{region, limit};
        decltype(expected) gathered;
        for (std::int64_t i = 0; i != pieces.size(); ++i) {
            wrong += pieces[i].bytes() <= limit ? 0 : 1;
            std::ranges::copy(moves(pieces[i]), std::back_inserter(gathered));
        }
        std::ranges::sort(gathered);
        wrong += gathered == expected ? 0 : 1;
    }
    CHECK(wrong == 0);
}

TEST_CASE_METHOD(RandomLayouts, "a reshape keeps the walk, and is refused only if no strides can", "[layout]") {
    int made = 0;
    for (int round = 0; round != rounds; ++round) {
        const Layout before = layout(shape());
        const Numbers places = walk(before);
        yoke::Shape wanted;
        std::int64_t left = std::ssize(places);
        for (int axes = random.between(0, 4); axes != 0; --axes) {
            const std::int64_t extent = std::gcd(left, random.between(1, 12));
            wanted.push_back(extent);
            left /= extent;
        }
        wanted.push_back(left);
        // The only strides that could do are those from the first element to its neighbours.
        Layout candidate{wanted, {}, places.front()};
        for (const std::int64_t step : yoke::detail::row_major_strides(wanted))
            candidate.strides.push_back(places[static_cast<std::size_t>(step) % places.size()] - places.front());
        if (walk(candidate) == places) {
            REQUIRE(walk(yoke::detail::reshaped(before, wanted)) == places);
            ++made;
        } else {
            REQUIRE_THROWS_AS(yoke::detail::reshaped(before, wanted), yoke::InvalidArgument);
        }
    }
    CHECK((made > rounds / 10 && made < rounds * 9 / 10));
}

TEST_CASE_METHOD(RandomLayouts, "windows repeat elements just when two places are the same", "[layout]") {
    for (int round = 0; round != rounds; ++round) {
        const Layout whole = layout(shape());
        REQUIRE(!yoke::detail::repeating_axis(whole));
        if (whole.shape.rank() == 0) continue;
        const auto axis = random.between(std::size_t{0}, whole.shape.rank() - 1);
        const Layout windows = yoke::detail::windowed(whole, random.between(std::int64_t{1}, whole.shape[axis]),
                                                      static_cast<std::int64_t>(axis));
        const Numbers places = walk(windows);
        const Numbers all = walk(whole);
        const std::set distinct(places.begin(), places.end());
        REQUIRE(distinct == std::set(all.begin(), all.end()));
        REQUIRE(yoke::detail::repeating_axis(windows).has_value() == (distinct.size() != places.size()));
    }
}
