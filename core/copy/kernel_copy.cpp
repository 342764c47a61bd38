#include "copy/kernel_copy.hpp"

#include "backend/rounding.hpp"
#include "embedded/strided_kernel.hpp"
#include "program/own_kernels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <vector>

namespace yoke {
inline namespace v2 {
namespace detail {
namespace {

constexpr std::int64_t items_per_work_item = 4;
constexpr std::int64_t tile_side = 32;

// The kernel counts words in 32 bits.
constexpr std::int64_t max_words = std::int64_t{1} << 30;

enum class Mode : std::uint8_t { linear, tiled, zero };

/// An axis as the kernel takes it, in words.
struct WordAxis {
    std::uint32_t extent = 1;
    std::int64_t src_stride = 0;
    std::int64_t dest_stride = 0;
};

std::int64_t widest_word(const Region& region, std::size_t alignment) {
    std::int64_t bits = static_cast<std::int64_t>(alignment) | region.width | region.offset.src | region.offset.dest;
    for (const Axis& axis : region.axes()) bits |= axis.stride.src | axis.stride.dest;
    return bits & -bits;
}

std::vector<WordAxis> word_axes(const Region& region, std::int64_t word) {
    std::vector<WordAxis> axes;
    axes.reserve(max_rank + 1);
    if (region.width > word) axes.push_back({static_cast<std::uint32_t>(region.width / word), 1, 1});
    for (const Axis& axis : region.axes()) {
        axes.push_back({static_cast<std::uint32_t>(axis.extent), axis.stride.src / word, axis.stride.dest / word});
    }
    // Few ranks mean few kernels to compile.
    axes.resize(axes.size() <= 2 ? 2 : (axes.size() <= 4 ? 4 : max_rank + 1));
    return axes;
}

/// If the source runs along another axis than the destination, moves that axis to second place and returns true.
bool arrange_for_tiles(std::vector<WordAxis>& axes) {
    const auto along_src = std::ranges::min_element(
        axes, {}, [](const WordAxis& axis) { return axis.src_stride == 0 ? INT64_MAX : std::abs(axis.src_stride); });
    if (along_src == axes.begin() || std::min(axes[0].extent, along_src->extent) < tile_side / 2) return false;
    std::swap(axes[1], *along_src);
    return true;
}

Kernel strided_kernel(const Context& context, Mode mode, std::int64_t word, std::size_t rank, std::int64_t group) {
    return own_kernel(context, fmt::format("yoke copy {} {} {}", static_cast<int>(mode), word, rank), [&] {
        constexpr std::array word_types{"uchar", "ushort", "uint", "uint2", "uint4"};
        std::string outer_axes;
        for (std::size_t axis = 2; axis < rank; ++axis) outer_axes += fmt::format("F({}) ", axis);
        const Defines defines{
            {"WORD", word_types[static_cast<std::size_t>(std::countr_zero(static_cast<unsigned>(word)))]},
            {"GROUP", group},
            {"ITEMS", items_per_work_item},
            {"TILE", tile_side},
            {"OUTER_AXES(F)", outer_axes},
            {"TILED", mode == Mode::tiled},
            {"ZERO", mode == Mode::zero}};
        return context.compile(embedded::strided_kernel, {.name = "strided.kernel", .defines = defines})
            .kernel("copy_strided");
    });
}

void launch_piece(const CommandQueue& queue, const Buffer& src, const Buffer& dest, const Region& piece,
                  std::int64_t word, Mode mode) {
    const Context context = queue.context();
    const auto limit = static_cast<std::uint64_t>(context.device().info().limits.work_group_size);
    const auto group = std::min<std::int64_t>(256, static_cast<std::int64_t>(std::bit_floor(limit)));
    std::vector<WordAxis> axes = word_axes(piece, word);
    if (mode == Mode::linear && arrange_for_tiles(axes)) mode = Mode::tiled;

    const auto words = static_cast<std::uint32_t>(piece.bytes() / word);
    const std::int64_t groups = mode == Mode::tiled ? words / axes[0].extent / axes[1].extent *
                                                          divide_up<std::int64_t>(axes[0].extent, tile_side) *
                                                          divide_up<std::int64_t>(axes[1].extent, tile_side)
                                                    : divide_up<std::int64_t>(words, group * items_per_work_item);

    const Ends offset{piece.offset.src / word, piece.offset.dest / word};
    std::vector<Argument> arguments{src, offset.src, dest, offset.dest, words};
    for (const WordAxis& axis : axes)
        arguments.insert(arguments.end(), {axis.extent, axis.src_stride, axis.dest_stride});
    queue.launch(strided_kernel(context, mode, word, axes.size(), group), {{groups * group}, {group}}, arguments);
}

void run(const CommandQueue& queue, const Buffer& src, const Buffer& dest, const Region& region, Mode mode) {
    const Region simple = simplify(region, End::dest);
    const std::int64_t word = widest_word(simple, std::min(src.alignment(), dest.alignment()));
    const Pieces pieces{simple, max_words * word};
    for (std::int64_t i = 0; i < pieces.size(); ++i) launch_piece(queue, src, dest, pieces[i], word, mode);
}

}  // namespace

void copy_by_kernel(const CommandQueue& queue, const Buffer& src, const Buffer& dest, const Region& region) {
    run(queue, src, dest, region, Mode::linear);
}

void zero_by_kernel(const CommandQueue& queue, const Buffer& dest, const Region& region) {
    if (region.rank != 0) return run(queue, dest, dest, region, Mode::zero);
    // Ragged ends go by themselves, so that the rest is written in whole vectors.
    constexpr std::int64_t vector = 16;
    const std::int64_t begin = region.offset.dest;
    const std::int64_t end = begin + region.width;
    const auto [first, last] = aligned_middle(begin, end, vector);
    for (const auto& [from, to] : {std::pair{begin, first}, {first, last}, {last, end}}) {
        if (from != to) run(queue, dest, dest, {{from, from}, to - from}, Mode::zero);
    }
}

}  // namespace detail
}  // namespace v2
}  // namespace yoke
