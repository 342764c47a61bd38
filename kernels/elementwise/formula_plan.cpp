#include "elementwise/formula_plan.hpp"

#include "embedded/elementwise_kernel.hpp"
#include "embedded/elementwise_math_kernel.hpp"
#include "support/arithmetic.hpp"
#include "support/types.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace yoke::kernels {
namespace {

constexpr std::int64_t vector_bytes = 16;

// From here on, one vector of each is enough to have in flight, and more would cost too many registers.
constexpr std::size_t many_inputs = 4;

}  // namespace

FormulaPlan::FormulaPlan(const Context& context, std::string_view name, Formula formula)
    : Plan{context, name, embedded::elementwise_kernel}, formula_{std::move(formula)}, traversal_{formula_.arrays()} {}

std::size_t FormulaPlan::inputs() const noexcept {
    return formula_.arrays().size() - (formula_.reads_dest() ? 0 : 1);
}

bool FormulaPlan::arguments_fit() const noexcept {
    // One more is for the form for a CPU, and a scalar may need as much padding as it has bytes.
    std::size_t bytes = sizeof(std::int64_t) * (traversal_.layout_words() + formula_.arrays().size() + 1);
    for (const Scalar& scalar : formula_.scalars()) bytes += 2 * scalar.dtype.size;
    return bytes <= device().limits.argument_bytes;
}

Config FormulaPlan::key() const {
    return {{"inputs", std::min(inputs(), many_inputs)},
            {"bytes", traversal_.element_bytes()},
            {"huge", traversal_.is_huge()}};
}

std::string FormulaPlan::specialisation() const {
    std::string text = formula_.signature();
    text += static_cast<char>('0' + traversal_.rank());
    text += static_cast<char>('a' + traversal_.pack());
    for (std::size_t i = 0; i != formula_.arrays().size(); ++i) {
        text += static_cast<char>('0' + static_cast<int>(traversal_.access(i)));
    }
    return text;
}

std::vector<Config> FormulaPlan::configs() const {
    std::vector<Config> all;
    const auto add = [&](std::int64_t group, int vectors, int index_bits = 32) {
        if (group > device().limits.work_group_size) return;
        add_new(all, {{"GROUP", group}, {"VECTORS", vectors}, {"INDEX_BITS", traversal_.is_huge() ? 64 : index_bits}});
    };
    if (device().kind == DeviceKind::cpu) {
        add(1, 4096);
        add(1, 32768, 64);
    }
    const std::int64_t usual_group = std::min<std::int64_t>(128, device().limits.work_group_size);
    add(usual_group, inputs() < many_inputs ? 2 : 1);
    for (const int group : {128, 256, 512}) {
        for (const int vectors : {1, 2, 4}) add(group, vectors);
    }
    add(usual_group, 1, 64);
    return all;
}

/// Narrow packs are made up for with more of them, as far as registers allow.
std::int64_t FormulaPlan::packs_each(const Config& config) const {
    const std::int64_t in_vector = vector_bytes / (traversal_.pack() * traversal_.element_bytes());
    return config.get<std::int64_t>("VECTORS") * std::min<std::int64_t>(in_vector, 4);
}

Kernel FormulaPlan::build(const Config& config) const {
    const std::vector<Array>& arrays = formula_.arrays();
    // The form for a CPU has no use for words, so one compiled kernel serves every alignment.
    const bool in_words = config.get<int>("GROUP") != 1;
    const std::int64_t pack = in_words ? traversal_.pack() : 1;
    const auto access = [&](std::size_t i) {
        return in_words ? traversal_.access(i) : std::max(traversal_.access(i), Access::adjacent);
    };
    const auto entry = [&](std::size_t i) {
        const DType type = arrays[i].dtype();
        const std::size_t word = type.size * static_cast<std::size_t>(pack);
        const char* const unit = type.size < 4 ? word_type(std::min<std::size_t>(word, 4)) : value_type(type);
        return fmt::format("F({}, {}, {}, {}, {}) ", i, value_type(type), unit, word_type(word),
                           static_cast<int>(access(i)));
    };
    std::string others;
    bool shifted = false;
    for (std::size_t i = 1; i != arrays.size(); ++i) {
        others += entry(i);
        shifted = shifted || access(i) == Access::shifted;
    }

    CompileOptions options{.name = "elementwise.kernel",
                           .defines = formula_.defines(),
                           .includes = {{"elementwise_math.kernel", std::string{embedded::elementwise_math_kernel}}}};
    options.defines.merge(config.defines());
    options.defines.insert({{"DEST(F)", entry(0)},
                            {"OTHERS(F)", others},
                            {"READS_DEST", formula_.reads_dest()},
                            {"RANK", traversal_.rank()},
                            {"ARRAYS", arrays.size()},
                            {"PACK", pack},
                            {"PACKS", in_words ? packs_each(config) : 1},
                            {"MARGIN", shifted ? 4 : 0}});
    return context().compile(embedded::elementwise_kernel, options).kernel("elementwise");
}

void FormulaPlan::enqueue(const CommandQueue& queue, const Config& config, const Kernel& kernel) const {
    const auto group = config.get<std::int64_t>("GROUP");
    const std::int64_t run = config.get<std::int64_t>("VECTORS") * vector_bytes / traversal_.element_bytes();
    const Traversal::Layout layout = group == 1 ? traversal_.in_runs(run) : traversal_.in_words();
    const std::int64_t each = group == 1 ? divide_up(run, layout.pack) : packs_each(config);

    std::vector<Argument> arguments;
    arguments.reserve(formula_.arrays().size() + formula_.scalars().size() + 2);
    arguments.emplace_back(DType{DType::Kind::opaque, std::span{layout.words}.size_bytes()}, layout.words.data());
    for (const Array& array : formula_.arrays()) arguments.emplace_back(array.buffer());
    for (const Scalar& scalar : formula_.scalars()) arguments.emplace_back(scalar.dtype, scalar.bytes.data());
    if (group == 1) arguments.emplace_back(each);
    queue.launch(kernel, {{divide_up(layout.packs, group * each) * group}, {group}}, arguments);
}

}  // namespace yoke::kernels
