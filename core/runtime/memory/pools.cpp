// A context's set of pools, and the public calls that look at them.
#include <yoke/context.hpp>

#include "base/fail.hpp"
#include "runtime/context/context_state.hpp"
#include "runtime/memory/pool.hpp"

#include <algorithm>

namespace yoke::detail {

Pools::Pools(ContextState& context)
    : pools_{{{context, Memory::device},
              {context, Memory::shared},
              {context, Memory::mapped},
              {context, Memory::pinned}}} {}

Pool& Pools::of(ContextState& context, Memory memory) {
    require_unforked();
    std::array<Pool, 4>& pools = context.tenant<Pools>().pools_;
    Pool* const found = std::ranges::find(pools, memory, &Pool::memory);
    if (found == pools.end()) fail("ordinary host memory has no pool");
    return *found;
}

void Pools::free_excess() {
    for (Pool& pool : pools_) pool.shed();
}

void Pools::free_all_idle() {
    for (Pool& pool : pools_) pool.trim();
}

}  // namespace yoke::detail

namespace yoke {
inline namespace v2 {

PoolUsage Context::pool_usage(Memory memory) const {
    return detail::Pools::of(*state_, memory).usage();
}

void Context::limit_pool(Memory memory, const PoolLimits& limits) const {
    state_->health().require();
    detail::Pools::of(*state_, memory).limit(limits);
}

}  // namespace v2
}  // namespace yoke
