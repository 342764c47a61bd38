#include <yoke/transpose.hpp>

#include "embedded/transpose_cpu_kernel.hpp"
#include "embedded/transpose_kernel.hpp"
#include "transpose_tiling.hpp"

#include <yoke/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

namespace yoke::inline v1 {

using kernels::Tiling;
using kernels::TransposeShape;

namespace {

void require_on_device(std::string_view slot, const Array& array, const Context& context) {
    if (array.memory() == Memory::host || array.memory() == Memory::pinned) {
        throw InvalidArgument{fmt::format("transpose: {} is in host memory", slot)};
    }
    if (array.buffer().context() != context) {
        throw InvalidArgument{fmt::format("transpose: {} belongs to another context", slot)};
    }
}

void check(const Context& context, const Array& src, const Array& dest) {
    require_on_device("src", src, context);
    require_on_device("dest", dest, context);
    if (src.rank() != 2) {
        throw InvalidArgument{
            fmt::format("transpose: src must have 2 axes, but has the shape {}", src.shape().to_string())};
    }
    if (const Shape turned{src.shape()[1], src.shape()[0]}; dest.shape() != turned || dest.dtype() != src.dtype()) {
        throw InvalidArgument{fmt::format("transpose: dest must be {} of shape {}, but is {} of shape {}",
                                          src.dtype().name(), turned.to_string(), dest.dtype().name(),
                                          dest.shape().to_string())};
    }
}

/// Otherwise the general copy does it, which also copes with ends that overlap.
bool suits_the_kernel(const Array& src, const Array& dest) {
    const auto has_rows = [](const Array& array) {
        return array.shape()[0] > 1 && array.strides()[0] > 0 && array.strides()[1] == 1 &&
               std::has_single_bit(array.dtype().size) && array.dtype().size <= array.buffer().alignment();
    };
    return has_rows(src) && has_rows(dest) && src.buffer() != dest.buffer();
}

const char* integer_type(std::size_t bytes) {
    constexpr std::array names{"uchar", "ushort", "uint", "ulong", "uint4"};
    return names.at(static_cast<std::size_t>(std::countr_zero(bytes)));
}

void launch(const CommandQueue& queue, const Array& src, const Array& dest, const Tiling& tiling, bool shifted) {
    const Context context = queue.context();
    const std::size_t element = src.dtype().size;
    const std::string key = fmt::format("yoke transpose {} {} {} {} {} {} {}", element, tiling.rows, tiling.cols,
                                        tiling.pack, tiling.group, tiling.overlap, shifted);
    const Kernel kernel = context.memoize(key, [&] {
        CompileOptions options{.name = "transpose.kernel", .defines = tiling.defines()};
        options.defines.insert({{"ELEMENT", integer_type(element)},
                                {"WORD", integer_type(element * static_cast<std::size_t>(tiling.pack))},
                                {"SHIFTED", shifted}});
        return context.compile(tiling.group == 1 ? embedded::transpose_cpu_kernel : embedded::transpose_kernel, options)
            .kernel("transpose");
    });

    // The grid has one dimension, because the others are too short for a large matrix.
    const std::int64_t rows = src.shape()[0];
    const std::int64_t cols = src.shape()[1];
    queue.launch(kernel, {{tiling.count(rows, cols) * tiling.group}, {tiling.group}}, src.buffer(), src.offset(),
                 src.strides()[0], dest.buffer(), dest.offset(), dest.strides()[0], rows, cols);
}

}  // namespace

void transpose(const CommandQueue& queue, const Array& src, const Array& dest) {
    check(queue.context(), src, dest);
    if (!suits_the_kernel(src, dest)) return queue.copy(src.permute({1, 0}), dest);
    const TransposeShape shape{src, dest};
    const Tiling tiling = shape.default_tiling();
    launch(queue, src, dest, tiling, shape.shifted(tiling.pack));
}

std::vector<Defines> transpose_configurations(const Array& src, const Array& dest) {
    check(src.buffer().context(), src, dest);
    std::vector<Defines> configurations;
    if (!suits_the_kernel(src, dest)) return configurations;
    for (const Tiling& tiling : TransposeShape{src, dest}.tilings()) configurations.push_back(tiling.defines());
    return configurations;
}

void transpose(const CommandQueue& queue, const Array& src, const Array& dest, const Defines& configuration) {
    check(queue.context(), src, dest);
    const TransposeShape shape{src, dest};
    const std::vector<Tiling> tilings = suits_the_kernel(src, dest) ? shape.tilings() : std::vector<Tiling>{};
    const auto tiling = std::ranges::find(tilings, configuration, &Tiling::defines);
    if (tiling == tilings.end()) throw InvalidArgument{"transpose: the configuration is not one for these arrays"};
    launch(queue, src, dest, *tiling, shape.shifted(tiling->pack));
}

}  // namespace yoke::inline v1
