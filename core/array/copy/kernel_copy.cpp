#include "array/copy/kernel_copy.hpp"

#include "array/traversal/store_kernel.hpp"
#include "base/access.hpp"
#include "runtime/command/elements.hpp"
#include "runtime/program/own_kernels.hpp"

#include <algorithm>

namespace yoke::detail {
namespace {

std::int64_t widest_word(const Region& region, std::size_t alignment) {
    std::int64_t bits = to_int64(alignment) | region.width | region.offset.src | region.offset.dest;
    for (const CopyAxis& axis : region.axes()) bits |= axis.stride.src | axis.stride.dest;
    return bits & -bits;
}

/// One end of a region, as an array of words.
Array words_at(End end, const Buffer& buffer, const Region& region, std::int64_t word) {
    Layout layout{.offset = region.offset[end] / word};
    for (std::size_t axis = region.rank; axis-- > 0;) {
        layout.shape.push_back(region.axes()[axis].extent);
        layout.strides.push_back(region.axes()[axis].stride[end] / word);
    }
    if (region.width != word) {
        layout.shape.push_back(region.width / word);
        layout.strides.push_back(1);
    }
    return Access::make<Array>(buffer, layout, DType{DType::Kind::opaque, static_cast<std::size_t>(word)});
}

/// Gives the first array the second's words, or zeros if there is no second.
void assign_words(const CommandQueue& queue, std::span<const Array> arrays) {
    const Context context = queue.context();
    const DType word = arrays.front().dtype();
    const bool zeroes = arrays.size() == 1;
    const std::array strands{Strand::of(arrays.front()), Strand::of(arrays.back())};
    const StoreKernel traversal{std::span{strands}.first(arrays.size())};
    const DeviceInfo& device = context.device().info();
    StoreConfig config;
    const auto compile = [&] {
        const TraversalBody copy{"copy_strided", {.value = "element1"}};
        const TraversalBody zero{"zero_strided",
                                 {"const union { uint bits[4]; Element0 word; } zeros = {{0}};", "zeros.word"}};
        return traversal.source(config, zeroes ? zero : copy).compile(context);
    };
    const Kernel kernel = build_to_fit(device.limits, [&](std::int64_t largest_group) {
        config = traversal.usual_config(device, largest_group, arrays.size() - 1);
        std::string key = traversal.variant();
        for (const std::int64_t number :
             {to_int64(word.size), config.group / 4, config.vectors, to_int64(config.index_bits)})
            key += static_cast<char>(number);
        return own_kernel(context, key, std::cref(compile));
    });
    std::vector<Argument> buffers;
    buffers.reserve(arrays.size() + TraversalLaunch::own_arguments);
    for (const Array& array : arrays) buffers.push_back(elements_of(array));
    traversal.launch(config).enqueue(queue, kernel, std::move(buffers));
}

/// `src` is null for zeros.
void assign_region(const CommandQueue& queue, const Buffer* src, const Buffer& dest, const Region& region) {
    const std::int64_t word =
        widest_word(region, std::min((src != nullptr ? *src : dest).alignment(), dest.alignment()));
    if (region.rank == max_rank && region.width != word) {
        // The words of a run would be one axis too many, so the shortest axis is stepped along from here.
        Region rest = region;
        std::swap(*std::ranges::min_element(rest.axes(), {}, &CopyAxis::extent), rest.axes().back());
        const CopyAxis shortest = rest.storage[--rest.rank];
        for (std::int64_t i = 0; i != shortest.extent; ++i, rest.offset.advance(shortest.stride, 1))
            assign_region(queue, src, dest, rest);
    } else if (src == nullptr) {
        assign_words(queue, std::array{words_at(End::dest, dest, region, word)});
    } else {
        assign_words(queue,
                     std::array{words_at(End::dest, dest, region, word), words_at(End::src, *src, region, word)});
    }
}

}  // namespace

void copy_by_kernel(const CommandQueue& queue, const Buffer& src, const Buffer& dest, const Region& region) {
    assign_region(queue, &src, dest, region);
}

void zero_by_kernel(const CommandQueue& queue, const Buffer& dest, const Region& region) {
    assign_region(queue, nullptr, dest, region);
}

}  // namespace yoke::detail
