#include "statement/formula.hpp"

#include "base/access.hpp"

#include <algorithm>

namespace yoke::kernels {
namespace {

bool is_same_view(const Array& a, const Array& b) {
    return a.buffer() == b.buffer() && detail::Access::layout(a) == detail::Access::layout(b);
}

/// Whether two nodes do the same with their operands. Numbers never do, so that the code does not depend on them.
bool do_the_same(const Node& a, const Node& b) {
    if (a.content.index() != b.content.index() || a.dtype != b.dtype || a.shape != b.shape ||
        a.operands.size() != b.operands.size())
        return false;
    return std::visit(
        [&]<typename Content>(const Content& own) {
            if constexpr (std::is_same_v<Content, Array>) {
                return is_same_view(own, *b.as<Array>());
            } else if constexpr (std::equality_comparable<Content>) {
                return own == *b.as<Content>();
            } else {
                return false;
            }
        },
        a.content);
}

}  // namespace

Formula::Formula(const Expression& value) : value_{value} {
    constexpr std::size_t usual_steps = 12;
    entries_.reserve(usual_steps);
    add(Node::of(value));
}

Step Formula::add(const Node& node) {
    const auto step_of = [&](auto entry) { return static_cast<Step>(entry - entries_.begin()); };
    // Following a shared node each time could take for ever.
    if (const auto same = std::ranges::find(entries_, &node, &Entry::node); same != entries_.end())
        return step_of(same);
    for (const auto& [merged, step] : merged_) {
        if (merged == &node) return step;
    }

    Entry entry{&node, {}};
    for (std::size_t i = 0; i != node.operands.size(); ++i) entry.operands[i] = add(Node::of(node.operands[i]));
    const auto equal = std::ranges::find_if(entries_, [&](const Entry& other) {
        return do_the_same(*other.node, node) && other.operands == entry.operands;
    });
    const Step step = step_of(equal);
    if (equal == entries_.end()) {
        entries_.push_back(entry);
    } else if (!node.operands.empty()) {
        merged_.emplace_back(&node, step);
    }
    return step;
}

const Array* Formula::array_of(Step step) const noexcept {
    const auto* const gather = (*this)[step].as<Node::Gather>();
    return gather != nullptr ? &gather->source : (*this)[step].as<Array>();
}

void Formula::replace(Step step, const Array& array) {
    entries_[step].node = &Node::of(replacements_.emplace_back(array));
}

void Formula::move(Step step, const Array& copy) {
    Node node = (*this)[step];
    if (node.as<Array>() != nullptr) return replace(step, copy);
    node.content = Node::Gather{copy};
    node.operands.erase(node.operands.begin() + 1, node.operands.end());
    entries_[step].node = &Node::of(replacements_.emplace_back(Node::wrap(std::move(node))));
}

void Formula::add_to_key(Key& key, Step step) const {
    const Node& node = (*this)[step];
    const auto* const cast = node.as<Node::Cast>();
    const auto* const call = node.as<Node::Call>();
    key.add_small(node.content.index(), cast != nullptr && cast->rounds, call != nullptr ? call->op : Operator{},
                  node.dtype.kind, node.dtype.size, node.operands.size());
    for (const Step operand : operands(step)) key.add(operand);
    if (const auto* const custom = node.as<Node::Custom>()) key.add_text(custom->code);
    if (const auto* const fold = node.as<Fold>()) {
        key.add_small(fold->kind, fold->op);
        key.add_text(fold->combination);
        key.add_text(fold->identity);
    }
}

}  // namespace yoke::kernels
