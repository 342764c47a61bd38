#include <yoke/transpose.hpp>

#include "embedded/transpose_cpu_kernel.hpp"
#include "embedded/transpose_kernel.hpp"
#include "transpose_tiling.hpp"

#include <yoke/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <mutex>
#include <set>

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

Kernel build(const Context& context, std::size_t element, const Tiling& tiling, bool shifted) {
    CompileOptions options{.name = "transpose.kernel", .defines = tiling.config().defines()};
    options.defines.insert({{"ELEMENT", integer_type(element)},
                            {"WORD", integer_type(element * static_cast<std::size_t>(tiling.pack))},
                            {"OVERLAP", tiling.overlap},
                            {"SHIFTED", shifted}});
    return context.compile(tiling.group == 1 ? embedded::transpose_cpu_kernel : embedded::transpose_kernel, options)
        .kernel("transpose");
}

void launch(const CommandQueue& queue, const Kernel& kernel, const Tiling& tiling, const Array& src,
            const Array& dest) {
    // The grid has one dimension, because the others are too short for a large matrix.
    const std::int64_t rows = src.shape()[0];
    const std::int64_t cols = src.shape()[1];
    queue.launch(kernel, {{tiling.count(rows, cols) * tiling.group}, {tiling.group}}, src.buffer(), src.offset(),
                 src.strides()[0], dest.buffer(), dest.offset(), dest.strides()[0], rows, cols);
}

std::optional<Tiling> find_tiling(const std::vector<Tiling>& tilings, const Config& config) {
    const auto found = std::ranges::find(tilings, config, &Tiling::config);
    return found != tilings.end() ? std::optional{*found} : std::nullopt;
}

/// All that the store's key is made of.
TuningProblem describe_problem(const TransposeShape& shape) {
    const std::vector<Tiling> tilings = shape.tilings();
    TuningProblem problem{.name = "yoke.transpose",
                          .source = std::string{embedded::transpose_kernel}.append(embedded::transpose_cpu_kernel),
                          .key = shape.key(),
                          .default_config = tilings.front().config()};
    std::vector<std::string> names;
    for (const Config::Entry& parameter : tilings.front().config()) {
        std::set<std::int64_t> values;
        for (const Tiling& tiling : tilings) values.insert(tiling.config().get<std::int64_t>(parameter.first));
        problem.space.add(names.emplace_back(parameter.first), std::vector<Value>(values.begin(), values.end()));
    }
    problem.space.require(names, [tilings](const Config& config) { return find_tiling(tilings, config).has_value(); });
    return problem;
}

/// The store is read once for each device and class of shapes.
Tiling chosen_tiling(const Context& context, const TransposeShape& shape, const std::string& shape_class) {
    static std::mutex mutex;
    static auto* const chosen = new std::map<std::pair<const DeviceInfo*, std::string>, Tiling>;
    const std::scoped_lock lock{mutex};
    const std::pair key{&context.device().info(), shape_class};
    if (!chosen->contains(key)) {
        const Config stored = find_tuned(context, describe_problem(shape)).value_or(Config{});
        chosen->emplace(key, find_tiling(shape.tilings(), stored).value_or(shape.default_tiling()));
    }
    return chosen->at(key);
}

}  // namespace

void transpose(const CommandQueue& queue, const Array& src, const Array& dest) {
    const Context context = queue.context();
    check(context, src, dest);
    if (!suits_the_kernel(src, dest)) return queue.copy(src.permute({1, 0}), dest);
    const TransposeShape shape{src, dest};
    const std::string shape_class = "yoke transpose " + shape.key().to_string();
    const Tiling tiling = chosen_tiling(context, shape, shape_class);
    const Kernel kernel = context.memoize(
        shape_class, [&] { return build(context, src.dtype().size, tiling, shape.shifted(tiling.pack)); });
    launch(queue, kernel, tiling, src, dest);
}

TuningProblem transpose_problem(const CommandQueue& queue, const Array& src, const Array& dest) {
    const Context context = queue.context();
    check(context, src, dest);
    TuningProblem problem{.name = "yoke.transpose", .key = {{"general_copy", true}}};
    if (suits_the_kernel(src, dest)) {
        const TransposeShape shape{src, dest};
        problem = describe_problem(shape);
        problem.prepare = [=](const Config& config) {
            const Tiling tiling = find_tiling(shape.tilings(), config).value_or(shape.default_tiling());
            const Kernel kernel = build(context, src.dtype().size, tiling, shape.shifted(tiling.pack));
            return [=](CommandQueue& timed) { launch(timed, kernel, tiling, src, dest); };
        };
    } else {
        problem.space.add("GENERAL_COPY", {true});
        problem.prepare = [=](const Config&) { return [=](CommandQueue& timed) { transpose(timed, src, dest); }; };
        if (src.buffer() == dest.buffer()) problem.in_place.push_back(dest);
    }
    // Plain bytes are compared, so that a NaN in the data equals itself.
    const DType bits{DType::Kind::opaque, src.dtype().size};
    problem.outputs.push_back({dest.reinterpret(bits), src.reinterpret(bits).permute({1, 0}).get(queue)});
    return problem;
}

}  // namespace yoke::inline v1
