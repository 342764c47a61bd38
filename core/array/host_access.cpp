// The host's turn at shared memory.
#include <yoke/array.hpp>
#include <yoke/queue.hpp>

#include "base/access.hpp"
#include "base/fail.hpp"
#include "base/log.hpp"
#include "runtime/memory/buffer_state.hpp"

namespace yoke {
inline namespace v2 {

using namespace detail;

namespace {

/// Holds a buffer for the host. Only the first of several at once maps it, and only the last unmaps it.
class HostTurn {
public:
    explicit HostTurn(const Buffer& buffer) : state_{Access::shared(buffer)} {
        Block& block = *state_->block();
        const std::scoped_lock lock{state_->host_turn_mutex()};
        // Counted first, so that no launch can slip in after the wait.
        if (state_->host_turns()++ != 0) return;
        try {
            state_->wait();
            state_->context()->health().call_driver([&] { block.driver->begin_host_access(); });
        } catch (...) {
            --state_->host_turns();
            throw;
        }
    }

    ~HostTurn() {
        if (!may_clean_up()) return;
        const std::scoped_lock lock{state_->host_turn_mutex()};
        try {
            if (state_->host_turns() == 1)
                state_->context()->health().call_driver([&] { state_->block()->driver->end_host_access(); });
        } catch (const std::exception& error) {
            log(Level::warn, "while ending host access: {}", error.what());
        }
        --state_->host_turns();
    }

    HostTurn(const HostTurn&) = delete;
    HostTurn& operator=(const HostTurn&) = delete;

private:
    std::shared_ptr<BufferState> state_;
};

}  // namespace

Array Array::host_access(const CommandQueue& queue) const {
    if (memory() != Memory::shared) fail("host_access is for shared memory, and this is {} memory", name(memory()));
    if (buffer_.context() != queue.context()) fail("host_access needs a queue of the array's own context");
    queue.finish();

    const BufferState& state = Access::state(buffer_);
    const std::shared_ptr<void> turn = state.block() != nullptr ? std::make_shared<HostTurn>(buffer_) : nullptr;
    Array host = *this;
    host.buffer_ = Access::make<Buffer>(
        std::make_shared<BufferState>(std::shared_ptr<std::byte>{turn, state.host()}, state.size(), true));
    return host;
}

}  // namespace v2
}  // namespace yoke
