#include "runtime/command/guarded.hpp"

#include "base/access.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "runtime/memory/buffer_state.hpp"
#include "runtime/memory/guard.hpp"
#include "runtime/program/program_state.hpp"

#include <algorithm>

namespace yoke::detail {
namespace {

/// Looks at the buffers of one launch.
class Inspector {
public:
    Inspector(Guard& guard, const KernelState& kernel, std::span<const MemoryUse> uses)
        : guard_{guard}, kernel_{kernel}, uses_{uses} {}

    /// Waits for the queue, and then mends the zones. Empty if none was damaged.
    [[nodiscard]] std::string damage(backend::CommandQueue& queue) const {
        std::vector<std::string> findings;
        kernel_.context->health().call_driver([&] {
            queue.finish();
            for (const MemoryUse& use : uses_) {
                if (use.buffer == nullptr) continue;
                for (const std::string& depth : guard_.mend_zones(*Access::state(*use.buffer).block()))
                    findings.push_back(fmt::format("{}, as far as {}", label(use), depth));
            }
        });
        return join(findings, "; ");
    }

    /// One for each use, which is empty unless the kernel must leave that buffer as it is.
    [[nodiscard]] std::vector<std::string> fingerprints() const {
        std::vector<std::string> all(uses_.size());
        // A large copy is many launches of Yoke's own, and each would read the whole buffer back twice.
        if (kernel_.loaded->is_built_in) return all;
        for (std::size_t i = 0; i != uses_.size(); ++i) {
            if (!is_only_read(uses_[i])) continue;
            const BufferState& buffer = Access::state(*uses_[i].buffer);
            // Another queue may still be writing to a part that this kernel leaves alone.
            buffer.wait();
            all[i] = kernel_.context->health().call_driver(
                [&] { return guard_.fingerprint(*buffer.block(), buffer.size()); });
        }
        return all;
    }

    /// The ATs that were out of range in the launch that has just finished. Empty if none was.
    [[nodiscard]] std::string bad_indices() const {
        const std::vector<CheckedParameter>& parameters = kernel_.loaded->parameters;
        if (std::ranges::none_of(parameters, &CheckedParameter::view_rank)) return {};
        const auto faults = kernel_.context->health().call_driver([&] { return guard_.take_view_faults(); });
        std::vector<std::string> findings;
        for (std::size_t i = 0; i != parameters.size(); ++i) {
            if (faults[i].axis_from_one == 0) continue;
            findings.push_back(fmt::format("{} on axis {} of {}", faults[i].index, faults[i].axis_from_one - 1,
                                           parameters[i].label(i)));
        }
        return join(findings, "; ");
    }

    [[nodiscard]] std::string label(const MemoryUse& use) const {
        return kernel_.loaded->parameters[use.argument].label(use.argument);
    }

private:
    [[nodiscard]] bool is_only_read(const MemoryUse& use) const {
        return use.buffer != nullptr && std::ranges::none_of(uses_, [&](const MemoryUse& other) {
                   return other.effect == Effect::writes && distance_between(*use.buffer, *other.buffer);
               });
    }

    Guard& guard_;
    const KernelState& kernel_;
    std::span<const MemoryUse> uses_;
};

}  // namespace

void run_guarded(Guard& guard, const Command& command, backend::CommandQueue& queue, const std::function<void()>& put) {
    const auto turn = guard.take_turn();
    const auto* const launch = std::get_if<action::Launch>(&command.action);
    if (launch == nullptr) return put();

    const std::string& name = launch->kernel->info().name;
    const Inspector inspector{guard, Access::state(*launch->kernel), command.uses};
    if (const std::string earlier = inspector.damage(queue); !earlier.empty()) {
        fail<Error>("kernel {} was not run, as something earlier, such as native code, wrote out of bounds: {}", name,
                    earlier);
    }
    const std::vector<std::string> before = inspector.fingerprints();
    put();
    const std::string damage = inspector.damage(queue);
    if (const std::string indices = inspector.bad_indices(); !indices.empty())
        fail<Error>("kernel {} gave AT an index that is out of range: {}", name, indices);
    if (!damage.empty()) fail<Error>("kernel {} wrote out of bounds: {}", name, damage);
    const std::vector<std::string> after = inspector.fingerprints();
    for (std::size_t i = 0; i != after.size(); ++i) {
        if (after[i] != before[i])
            fail<Error>("kernel {} changed {}, which it declares const", name, inspector.label(command.uses[i]));
    }
}

}  // namespace yoke::detail
