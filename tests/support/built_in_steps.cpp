#include "support/built_in_steps.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>

namespace test {
namespace {

using Word = std::uint32_t;
using HostWords = std::vector<Word>;
using yoke::Array;
using yoke::CommandQueue;

constexpr Word few = 16;

Array first_few(const Array& words) {
    return words.view(yoke::Slice{0, few});
}

Array indices(const CommandQueue& queue, const yoke::Shape& shape) {
    return {queue.context(), yoke::dtype<std::int64_t>, shape};
}

constexpr std::array steps{
    BuiltInStep{"a statement with a reduction",
                [](const CommandQueue& queue, const Array& words) { yoke::on(queue, words) = words * 3 + amax(words); },
                [](HostWords& words) {
                    const Word most = std::ranges::max(words);
                    for (Word& word : words) word = word * 3 + most;
                }},
    BuiltInStep{
        "scan",
        [](const CommandQueue& queue, const Array& words) { yoke::scan(queue, words, words, yoke::Reduction::sum()); },
        [](HostWords& words) { std::partial_sum(words.begin(), words.end(), words.begin()); }},
    BuiltInStep{"compress",
                [](const CommandQueue& queue, const Array& words) {
                    yoke::compress(queue, (words & 1) == 1, words, words, indices(queue, {}));
                },
                [](HostWords& words) {
                    std::ranges::copy_if(HostWords{words}, words.begin(), [](Word word) { return word % 2 == 1; });
                }},
    BuiltInStep{"argsort and take",
                [](const CommandQueue& queue, const Array& words) {
                    const Array order = indices(queue, words.shape());
                    yoke::argsort(queue, words >> 20, order);
                    yoke::on(queue, words) = take(words, order);
                },
                [](HostWords& words) { std::ranges::stable_sort(words, {}, [](Word word) { return word >> 20U; }); }},
    BuiltInStep{"top_k",
                [](const CommandQueue& queue, const Array& words) {
                    yoke::top_k(queue, words, first_few(words), indices(queue, {few}));
                },
                [](HostWords& words) {
                    std::ranges::partial_sort_copy(HostWords{words}, std::span{words}.first(few), std::greater{});
                }},
    BuiltInStep{"median",
                [](const CommandQueue& queue, const Array& words) {
                    yoke::on(queue, first_few(words)) = median(yoke::cast<float>(words >> 8));
                },
                [](HostWords& words) {
                    HostWords sorted = words;
                    std::ranges::sort(sorted);
                    std::fill_n(words.begin(), few, sorted[sorted.size() / 2] >> 8U);
                }},
    BuiltInStep{
        "bincount",
        [](const CommandQueue& queue, const Array& words) { yoke::bincount(queue, words >> 28, first_few(words)); },
        [](HostWords& words) {
            std::array<Word, few> counts{};
            for (const Word word : words) ++counts.at(word >> 28U);
            std::ranges::copy(counts, words.begin());
        }},
    BuiltInStep{
        "scatter_add",
        [](const CommandQueue& queue, const Array& words) { yoke::scatter_add(queue, words, words >> 28, words); },
        [](HostWords& words) {
            for (const Word word : HostWords{words}) words[word >> 28U] += word;
        }},
};

}  // namespace

std::span<const BuiltInStep> built_in_steps() {
    return steps;
}

}  // namespace test
