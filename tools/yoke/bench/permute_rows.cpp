// The rows that reorder an array's axes, by a copy and by a statement.
#include "bench/rows.hpp"
#include "data.hpp"

#include <fmt/core.h>

#include <cstring>

namespace yoke::tool {
namespace {

/// Walks the indices of `dest`, and finds each element in `src` by the definition. Both are dense, on the host.
bool is_permutation(const Array& src, const Shape& axes, const Array& dest) {
    const std::size_t size = src.dtype().size;
    const std::byte* const from = src.buffer().host().data();
    const std::byte* const to = dest.buffer().host().data();
    // A step that shares no factor with any extent visits every position along each axis.
    constexpr std::int64_t step = 61;
    for (std::int64_t at = dest.size() - 1; at >= 0; at -= step) {
        std::int64_t source = 0;
        std::int64_t rest = at;
        for (std::size_t axis = axes.rank(); axis-- > 0; rest /= dest.shape()[axis])
            source += rest % dest.shape()[axis] * src.strides()[static_cast<std::size_t>(axes[axis])];
        if (std::memcmp(to + static_cast<std::size_t>(at) * size, from + static_cast<std::size_t>(source) * size,
                        size) != 0)
            return false;
    }
    return true;
}

/// Of float32 with four axes, on the host. `dest` is dense.
void plain_copy(const Array& src, const Array& dest) {
    const float* const from = HostArray<float>{src}.data();
    float* to = HostArray<float>{dest}.data();
    const std::int64_t* const extents = src.shape().begin();
    const std::int64_t* const strides = src.strides().begin();
    for (std::int64_t i = 0; i != extents[0]; ++i) {
        for (std::int64_t j = 0; j != extents[1]; ++j) {
            for (std::int64_t k = 0; k != extents[2]; ++k) {
                const float* const row = from + i * strides[0] + j * strides[1] + k * strides[2];
                for (std::int64_t column = 0; column != extents[3]; ++column) *to++ = row[column * strides[3]];
            }
        }
    }
}

/// With a target, it is also held against `plain_copy` on a CPU.
void add_both_routes(Measurements& results, Bench& bench, DType type, const Shape& full, const Shape& axes,
                     std::optional<double> target = {}) {
    std::vector<std::int64_t> extents(full.begin(), full.end());
    for (std::int64_t& extent : std::span{extents}.last(2)) extent = bench.scaled_side(static_cast<int>(extent));
    const Shape shape{extents};
    const CommandQueue& queue = bench.queue();
    const Array input = random_array(type, shape);
    const Array src{bench.context(), type, shape};
    src.set(queue, input);
    const Array view = src.permute(axes);
    const Array dest{bench.context(), type, view.shape()};

    const auto measure = [&](const char* route, const std::function<void()>& enqueue) {
        const std::string name =
            fmt::format("{} {} axes {}, {}", type.name(), shape.to_string(), axes.to_string(), route);
        poison(queue, dest);
        enqueue();
        require_right(is_permutation(input, axes, dest.get(queue)), name);
        results.push_back(bench.compare_with_copy(name, 2 * dest.bytes(), bench.on_yoke(enqueue)));
        if (!target) return;
        results.back().target = bench.target(*target);
        const Array output{type, view.shape()};
        bench.add_beside_plain_loop(results, 2 * dest.bytes(), bench.on_yoke(enqueue),
                                    [&] { plain_copy(input.permute(axes), output); });
    };
    measure("copy", [&] { queue.copy(view, dest); });
    measure("statement", [&] { on(queue, dest) = view; });
}

}  // namespace

Measurements rows::permute(Bench& bench) {
    Measurements results;
    add_both_routes(results, bench, dtype<float>, {64, 128, 256, 128}, {3, 1, 2, 0}, 0.93);
    return results;
}

Measurements rows::permute_shapes(Bench& bench) {
    Measurements results;
    add_both_routes(results, bench, dtype<float>, {256, 512, 1024}, {2, 1, 0});
    add_both_routes(results, bench, dtype<float>, {63, 127, 255, 65}, {3, 1, 2, 0});
    add_both_routes(results, bench, dtype<float>, {32, 64, 256, 256}, {0, 2, 3, 1});
    add_both_routes(results, bench, dtype<std::complex<float>>, {64, 64, 256, 64}, {3, 1, 2, 0});
    add_both_routes(results, bench, dtype<std::uint8_t>, {128, 128, 256, 128}, {3, 1, 2, 0});
    return results;
}

}  // namespace yoke::tool
