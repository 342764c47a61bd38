// The device headers, as a user's kernels include them.
#include "conformance/fixture.hpp"
#include "conformance/sources.hpp"

#include <algorithm>

DEVICE_TEST("a user's kernel reduces over teams of any size", "[headers][simulated][wide-groups]") {
    const std::vector<int> values = random.values<int>(256);
    const yoke::Kernel kernel = context.compile(test::team_maximum_source).kernel("team_maximum");
    for (const std::uint32_t team : {1U, 4U, 32U, 64U, 128U}) {
        const auto data = upload(values);
        queue.launch(kernel, {{256}, {128}}, data, team);
        std::vector<int> expected;
        for (auto first = values.begin(); first != values.end(); first += team) {
            expected.insert(expected.end(), team, *std::max_element(first, first + team));
        }
        CHECK(download(data) == expected);
    }
}

DEVICE_TEST("a user's kernel selects any rank", "[headers][simulated][wide-groups]") {
    std::vector<float> values = random.values<float>(1009);
    const auto data = upload(values);
    const yoke::Kernel kernel = context.compile(test::nth_source).kernel("nth");
    std::ranges::sort(values);
    for (const std::uint32_t rank : {0U, 1U, 504U, 1008U}) {
        const auto result = poisoned<float>(1);
        queue.launch(kernel, {{64}, {64}}, data, 1009U, rank, result);
        CHECK(download(result).front() == values[rank]);
    }
}

DEVICE_TEST("a user's kernel transposes tiles, and changes them on the way", "[headers][simulated][wide-groups]") {
    const std::vector<float> values = random.values<float>(37 * 70);
    const auto dest = poisoned<float>(values.size());
    queue.launch(context.compile(test::negated_transpose_source).kernel("negated_transpose"), {{3 * 256, 2}, {256, 1}},
                 upload(values), dest, 37, 70);
    std::vector<float> expected(values.size());
    for (std::size_t i = 0; i != values.size(); ++i) expected[i % 70 * 37 + i / 70] = -values[i];
    CHECK(download(dest) == expected);
}
