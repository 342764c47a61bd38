// Statements that have run before as one launch. Doing so again needs no checks and no planning, which would take the
// host as long as the launch itself.
#pragma once

#include "statement/pass_call.hpp"

namespace yoke::kernels {

/// All about a statement that its checks, its kernel and its itinerary depend on. That leaves out its numbers, which
/// buffers it uses, and where in them its arrays start, so long as they are aligned alike.
class StatementKey {
public:
    StatementKey(const Context& context, std::string_view name, const Array& dest, const Formula& formula);

    /// False, with nothing enqueued, unless such a statement is known and its kernel is at hand.
    [[nodiscard]] bool run_if_known(const CommandQueue& queue);

    /// Enqueues the call, which is the whole of this statement, and remembers it.
    void run_and_keep(const CommandQueue& queue, const PassCall& call);

private:
    void add_array(const Array& array);

    const Context& context_;
    const Array& dest_;
    const Formula& formula_;
    Key key_;
};

}  // namespace yoke::kernels
