#include <yoke/context.hpp>

#include "base/access.hpp"
#include "base/fail.hpp"
#include "runtime/context/context_state.hpp"
#include "runtime/context/exit.hpp"
#include "runtime/context/live_contexts.hpp"

namespace yoke {
inline namespace v2 {

using namespace detail;

Context::Context(const Device& device) : state_{open_context(Access::state(device), nullptr)} {}

Device Context::device() const noexcept {
    return Access::make<Device>(state_->device());
}

void Context::trim() const {
    state_->trim();
}

CurrentContext::CurrentContext(const Context& context) : context_{context} {
    ContextState& state = Access::state(context_);
    state.health().call_driver([&] { state.driver().push(); });
}

CurrentContext::~CurrentContext() {
    if (may_clean_up()) Access::state(context_).driver().pop();
}

}  // namespace v2
}  // namespace yoke

namespace yoke::detail {

std::shared_ptr<ContextState> open_context(DeviceState& device, void* native) {
    require_unforked();
    const DeviceInfo& info = device.info;
    if (!info.unusable_reason.empty()) fail<NoDevice>("{} cannot be used: {}", info.name, info.unusable_reason);
    auto state = std::make_shared<ContextState>(device, native);
    add_live_context(state);
    drain_at_exit(device);
    return state;
}

}  // namespace yoke::detail
