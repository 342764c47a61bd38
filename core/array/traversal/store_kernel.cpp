#include "array/traversal/store_kernel.hpp"

#include "base/rounding.hpp"
#include "embedded/store_kernel.hpp"
#include "embedded/walk_kernel.hpp"
#include "runtime/program/own_kernels.hpp"

#include <algorithm>

namespace yoke::detail {

std::string_view StoreKernel::skeleton() {
    static const auto* const text = new std::string{std::string{embedded::walk_kernel}.append(embedded::store_kernel)};
    return *text;
}

StoreConfig StoreKernel::usual_config(const DeviceInfo& device, std::int64_t largest_group, std::size_t inputs) const {
    const int index_bits = traversal_.is_huge() ? 64 : 32;
    if (prefers_long_loops(device)) return {1, 4096, index_bits};
    const std::int64_t wanted = traversal_.has_loose_stacks() ? 512 : traversal_.is_crossed() ? 256 : 128;
    const std::int64_t group = std::min(wanted, largest_group);
    return {group, inputs < many_inputs && !traversal_.is_crossed() ? 2 : 1, index_bits};
}

std::string StoreKernel::variant() const {
    return variant_of(traversal_.courses(), {to_int64(traversal_.rank()), traversal_.pack(), traversal_.depth()});
}

std::size_t StoreKernel::own_argument_bytes() const noexcept {
    // The form for a CPU has one more word.
    return sizeof(std::int64_t) * (Itinerary::words_for(traversal_.rank(), traversal_.courses().size()) + 1);
}

/// Narrow packs are made up for with more of them, as far as registers allow.
std::int64_t StoreKernel::packs_each(const StoreConfig& config) const {
    if (traversal_.depth() > 1) return traversal_.depth();
    const std::int64_t in_vector = word_bytes / (traversal_.pack() * traversal_.element_bytes());
    return config.vectors * std::min<std::int64_t>(in_vector, 4);
}

KernelSource StoreKernel::source(const StoreConfig& config, const TraversalBody& body) const {
    Packing packing{traversal_.rank(), config.index_bits, config.group, 0, 1};
    if (config.group != 1) {
        packing.pack = traversal_.pack();
        packing.packs = packs_each(config);
        packing.depth = traversal_.depth();
    }
    const std::span<const Course> courses = traversal_.courses();
    KernelSource source = traversal_source(body, courses, courses.size(), packing, embedded::store_kernel);
    if (packing.depth > 1)
        source.options.defines.emplace("TILE_WIDTH", std::min(traversal_.tile_width(), config.group));
    return source;
}

TraversalLaunch StoreKernel::launch(const StoreConfig& config) const {
    const bool in_words = config.group != 1;
    const std::int64_t run = config.vectors * word_bytes / traversal_.element_bytes();
    Traversal::Route route = in_words ? traversal_.in_words() : traversal_.in_runs(run);
    const std::int64_t stops_each = in_words ? packs_each(config) / traversal_.depth() : divide_up(run, route.pack);
    const std::int64_t groups = divide_up(route.stops, config.group * stops_each);
    return {std::move(route.itinerary), in_words ? std::vector<std::int64_t>{} : std::vector{stops_each},
            Grid{{groups * config.group}, {config.group}}};
}

}  // namespace yoke::detail
