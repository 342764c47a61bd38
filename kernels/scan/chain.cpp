#include "scan/chain.hpp"

#include "base/rounding.hpp"

namespace yoke::kernels {

LineCall::Segments ChainedCall::segments_for(const Config& config, const Work& work) const {
    const auto team = config.get<std::int64_t>("TEAM");
    const std::int64_t rounds = divide_up(length(), work.round);
    const Chain chain = chain_of(config);
    // Run twice, a work-group has a member to read each earlier one's total.
    const std::int64_t rounds_each = chain == Chain::none      ? rounds
                                     : chain == Chain::in_turn ? 1
                                                               : divide_up(rounds, team);
    Checks{"a scan", context()}.can_loop("lines so long", 8 * rounds_each * work.round / team);
    return {divide_up(rounds, rounds_each), rounds_each * work.round};
}

Buffer ChainedCall::new_links(const CommandQueue& queue, const Config& config, const Work& work,
                              const Segments& segments) const {
    if (chain_of(config) == Chain::none) return {context(), 0};
    const std::int64_t teams = work.blocks * segments.count * (config.get<int>("GROUP") / config.get<int>("TEAM"));
    const std::size_t words = 1 + static_cast<std::size_t>(teams) * divide_up(work.total_bytes, sizeof(std::uint32_t));
    Buffer links{context(), words * sizeof(std::uint64_t)};
    if (chain_of(config) == Chain::in_turn) queue.zero(links);
    return links;
}

}  // namespace yoke::kernels
