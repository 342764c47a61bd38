#include "statement/known_statements.hpp"

#include "array/aliasing.hpp"
#include "base/access.hpp"
#include "runtime/program/own_kernels.hpp"
#include "support/choices.hpp"

#include <mutex>
#include <unordered_map>

namespace yoke::kernels {
namespace {

struct KnownStatement {
    std::shared_ptr<const Choice> choice;
    detail::WeakKernel kernel;
    detail::TraversalLaunch launch;
    std::vector<Step> arguments;
    std::vector<std::int64_t> offsets;  ///< Of the strands that have a buffer, when the launch was planned.
};

class KnownStatements {
public:
    /// Never destroyed, because a statement may run in a static destructor.
    static KnownStatements& instance() {
        static auto* const known = new KnownStatements;
        return *known;
    }

    std::shared_ptr<const KnownStatement> find(std::string_view key) {
        const std::scoped_lock lock{mutex_};
        const auto found = statements_.find(key);
        return found != statements_.end() ? found->second : nullptr;
    }

    void keep(std::string_view key, std::shared_ptr<const KnownStatement> statement) {
        // A program may make new shapes without end.
        constexpr std::size_t most = 1024;
        const std::scoped_lock lock{mutex_};
        if (statements_.size() == most) statements_.clear();
        statements_[std::string{key}] = std::move(statement);
    }

private:
    struct Hash : std::hash<std::string_view> {
        using is_transparent = void;
    };

    std::mutex mutex_;
    std::unordered_map<std::string, std::shared_ptr<const KnownStatement>, Hash, std::equal_to<>> statements_;
};

}  // namespace

StatementKey::StatementKey(const Context& context, std::string_view name, const Array& dest, const Formula& formula)
    : context_{context}, dest_{dest}, formula_{formula} {
    key_.add(reinterpret_cast<std::intptr_t>(detail::Access::shared(context).get()),
             reinterpret_cast<std::intptr_t>(name.data()));
    add_array(dest);
    for (Step step = 0; step != formula.size(); ++step) {
        const Node& node = formula[step];
        formula.add_to_key(key_, step);
        // The shape of anything else follows from its operands, or is its array's.
        if (node.operands.empty() ? node.as<Array>() == nullptr : node.as<Fold>() != nullptr)
            key_.add_shape(node.shape);
        if (const Array* const array = formula.array_of(step)) add_array(*array);
        if (const auto* const fold = node.as<Fold>()) key_.add(fold->axes.to_ulong());
        if (const auto* const places = node.as<Node::Places>()) {
            key_.add_shape(places->layout.strides);
            key_.add(places->layout.offset);
        }
    }
}

void StatementKey::add_array(const Array& array) {
    const std::optional<std::int64_t> distance = detail::bytes_between(dest_, array);
    key_.add_small(array.rank(), array.dtype().kind, array.dtype().size, array.buffer().alignment(),
                   detail::has_huge_buffer(array), array.offset() % detail::Itinerary::shift_unit,
                   detail::is_on_device_of(context_, array), distance.has_value());
    for (std::size_t axis = 0; axis != array.rank(); ++axis) key_.add(array.shape()[axis], array.strides()[axis]);
    if (distance) key_.add(*distance);
}

bool StatementKey::run_if_known(const CommandQueue& queue) {
    const std::shared_ptr<const KnownStatement> known = KnownStatements::instance().find(key_.bytes());
    if (!known || known->choice->outdated) return false;
    const std::optional<Kernel> kernel = known->kernel.lock(context_);
    if (!kernel) return false;

    std::optional<detail::TraversalLaunch> shifted;
    for (std::size_t i = 0; i != known->offsets.size(); ++i) {
        const std::int64_t offset = (i == 0 ? dest_ : *formula_.array_of(known->arguments[i - 1])).offset();
        if (offset == known->offsets[i]) continue;
        if (!shifted) shifted = known->launch;
        shifted->itinerary.shift(i, offset - known->offsets[i]);
    }
    (shifted ? *shifted : known->launch).enqueue(queue, *kernel, operands_of(dest_, formula_, known->arguments));
    return true;
}

void StatementKey::run_and_keep(const CommandQueue& queue, const PassCall& call) {
    const BuiltinCall::Chosen chosen = call.choose();
    KnownStatement known{chosen.choice,
                         detail::WeakKernel{chosen.kernel},
                         call.launch(chosen.choice->config),
                         call.pass().arguments(),
                         {}};
    for (const detail::Strand& strand : call.pass().strands()) {
        if (!strand.is_counter()) known.offsets.push_back(strand.layout.offset);
    }
    known.launch.enqueue(queue, chosen.kernel, operands_of(dest_, formula_, known.arguments));
    KnownStatements::instance().keep(key_.bytes(), std::make_shared<const KnownStatement>(std::move(known)));
}

}  // namespace yoke::kernels
