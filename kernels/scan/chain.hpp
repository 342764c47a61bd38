// How the work-groups that share a line pass on their totals. chain.kernel is the device's side.
#pragma once

#include "lines/line_call.hpp"

namespace yoke::kernels {

/// As in chain.kernel.
enum class Chain : std::uint8_t { none, in_turn, twice };

class ChainedCall : public LineCall {
protected:
    using LineCall::LineCall;

    /// For lines that several work-groups share.
    [[nodiscard]] Chain usual_chain() const noexcept {
        return device().capabilities.forward_progress ? Chain::in_turn : Chain::twice;
    }

    /// AHEAD, for rounds of so many elements. What is prefetched much earlier has left the cache again when it is read.
    [[nodiscard]] std::int64_t ahead(std::int64_t round, DType type) const noexcept {
        return std::int64_t{device().compute_units} * 32768 / (round * detail::to_int64(type.size));
    }

    /// The work of one configuration, which has CHAIN and TEAM.
    struct Work {
        std::int64_t blocks;  ///< Of the lines that one work-group takes together.
        std::int64_t round;   ///< The elements of a line that it holds at once.
        std::size_t total_bytes;
    };

    template <typename... More>
    void launch_chain(const CommandQueue& queue, const Config& config, const Kernel& kernel, const Work& work,
                      const More&... more) const {
        const Segments segments = segments_for(config, work);
        const Buffer links = new_links(queue, config, work, segments);
        for (int counting = chain_of(config) == Chain::twice ? 1 : 0; counting >= 0; --counting) {
            launch(queue, config, kernel, work.blocks * segments.count, work.blocks, segments.span, links, counting,
                   more...);
        }
    }

private:
    static Chain chain_of(const Config& config) { return static_cast<Chain>(config.get<int>("CHAIN")); }
    [[nodiscard]] Segments segments_for(const Config& config, const Work& work) const;
    [[nodiscard]] Buffer new_links(const CommandQueue& queue, const Config& config, const Work& work,
                                   const Segments& segments) const;
};

}  // namespace yoke::kernels
