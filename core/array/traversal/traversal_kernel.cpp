#include "array/traversal/traversal_kernel.hpp"

#include "array/traversal/types.hpp"
#include "base/rounding.hpp"
#include "embedded/store_kernel.hpp"
#include "embedded/walk_kernel.hpp"
#include "runtime/program/own_kernels.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace yoke::detail {
namespace {

constexpr std::int64_t vector_bytes = 16;

}  // namespace

std::string_view TraversalKernel::source() {
    static const auto* const text = new std::string{std::string{embedded::walk_kernel}.append(embedded::store_kernel)};
    return *text;
}

TraversalConfig TraversalKernel::usual_config(const DeviceInfo& device, std::int64_t largest_group,
                                              std::size_t inputs) const {
    const int index_bits = traversal_.is_huge() ? 64 : 32;
    if (prefers_long_loops(device)) return {1, 4096, index_bits};
    const std::int64_t group = std::min<std::int64_t>(traversal_.is_crossed() ? 256 : 128, largest_group);
    return {group, inputs < many_inputs && !traversal_.is_crossed() ? 2 : 1, index_bits};
}

std::string TraversalKernel::variant() const {
    std::string text;
    for (const std::int64_t number : {to_int64(traversal_.rank()), traversal_.pack(), traversal_.depth()})
        text += static_cast<char>('a' + number);
    for (std::size_t i = 0; i != arrays_.size(); ++i)
        text += static_cast<char>('0' + static_cast<int>(traversal_.spacing(i)));
    return text;
}

std::size_t TraversalKernel::argument_bytes() const noexcept {
    // The form for a CPU has one more.
    return sizeof(std::int64_t) * (traversal_.itinerary_words() + arrays_.size() + 1);
}

/// Narrow packs are made up for with more of them, as far as registers allow.
std::int64_t TraversalKernel::packs_each(const TraversalConfig& config) const {
    if (traversal_.depth() > 1) return traversal_.depth();
    const std::int64_t in_vector = vector_bytes / (traversal_.pack() * traversal_.element_bytes());
    return config.vectors * std::min<std::int64_t>(in_vector, 4);
}

Kernel TraversalKernel::compile(const Context& context, const TraversalConfig& config,
                                const TraversalBody& body) const {
    // The form for a CPU has no use for words, so one compiled kernel serves every alignment.
    const bool in_words = config.group != 1;
    const auto pack = static_cast<std::size_t>(in_words ? traversal_.pack() : 1);
    const auto depth = static_cast<std::size_t>(in_words ? traversal_.depth() : 1);
    const auto spacing = [&](std::size_t i) {
        const Spacing own = traversal_.spacing(i);
        if (in_words) return own;
        return own == Spacing::turned ? Spacing::strided : std::max(own, Spacing::adjacent);
    };
    const auto entry = [&](std::size_t i) {
        const DType type = arrays_[i].dtype();
        const char* const unit =
            type.size < 4 ? word_type(std::min<std::size_t>(type.size * pack, 4)) : value_type(type);
        return fmt::format("F({}, {}, {}, {}, {}, {}) ", i, value_type(type), unit, word_type(type.size * pack),
                           word_type(type.size * depth), static_cast<int>(spacing(i)));
    };
    std::string others;
    bool shifted = false;
    for (std::size_t i = 1; i != arrays_.size(); ++i) {
        others += entry(i);
        shifted = shifted || spacing(i) == Spacing::shifted;
    }
    std::string scalars;
    for (std::size_t i = 0; i != body.scalars.size(); ++i)
        scalars += fmt::format("F({}, {}) ", i, value_type(body.scalars[i]));

    const Defines defines{{"NAME", body.kernel_name},
                          {"STEPS", body.steps},
                          {"RESULT", body.result},
                          {"SCALARS(F)", scalars},
                          {"READS_DEST", body.reads_dest},
                          {"DEST(F)", entry(0)},
                          {"OTHERS(F)", others},
                          {"RANK", traversal_.rank()},
                          {"ARRAYS", arrays_.size()},
                          {"GROUP", config.group},
                          {"INDEX_BITS", config.index_bits},
                          {"PACK", pack},
                          {"PACKS", in_words ? packs_each(config) : 1},
                          {"DEPTH", depth},
                          {"TILE_WIDTH", depth > 1 ? std::min(traversal_.tile_width(), config.group) : 1},
                          {"MARGIN", shifted ? 4 : 0}};
    // Left to choose, a compiler may take so wide a sub-group that it spills registers.
    const std::string text = std::string{body.functions}.append(source());
    return context.compile(text, {.name = body.kernel_name + ".kernel", .defines = defines, .sub_groups = in_words})
        .kernel(body.kernel_name);
}

void TraversalKernel::launch(const CommandQueue& queue, const Kernel& kernel, const TraversalConfig& config,
                             std::span<const Argument> scalars) const {
    const bool in_words = config.group != 1;
    const std::int64_t run = config.vectors * vector_bytes / traversal_.element_bytes();
    const Itinerary itinerary = in_words ? traversal_.in_words() : traversal_.in_runs(run);
    const std::int64_t stops_each = in_words ? packs_each(config) / traversal_.depth() : divide_up(run, itinerary.pack);

    std::vector<Argument> arguments;
    arguments.reserve(arrays_.size() + scalars.size() + 2);
    arguments.emplace_back(DType{DType::Kind::opaque, std::span{itinerary.words}.size_bytes()}, itinerary.words.data());
    for (const Array& array : arrays_) arguments.emplace_back(array.buffer());
    arguments.insert(arguments.end(), scalars.begin(), scalars.end());
    if (!in_words) arguments.emplace_back(stops_each);
    const std::int64_t groups = divide_up(itinerary.stops, config.group * stops_each);
    queue.launch(kernel, {{groups * config.group}, {config.group}}, arguments);
}

}  // namespace yoke::detail
