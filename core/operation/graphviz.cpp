// Drawing a sequence: a box for each operation, an ellipse for each array, and a cluster for each nested sequence.
#include <yoke/sequence.hpp>

#include "base/text.hpp"
#include "operation/operation_state.hpp"

#include <fmt/core.h>

#include <map>

namespace yoke {
inline namespace v2 {

using namespace detail;

namespace {

/// Nodes are numbered in the order of drawing, so that users' names appear only in labels.
class Drawing {
public:
    explicit Drawing(const OperationState& sequence) { draw_sequence(sequence, "    "); }

    [[nodiscard]] std::string text() const { return "digraph {\n" + nodes_ + edges_ + "}\n"; }

private:
    void draw_sequence(const OperationState& sequence, const std::string& indent) {
        for (const auto& slot : sequence.slots) draw_array(slot, indent);
        for (const auto& child : sequence.children) {
            if (child.state().children.empty()) {
                draw_operation(child, indent);
                continue;
            }
            nodes_ += fmt::format("{0}subgraph cluster{1} {{\n{0}    label=\"{2}\";\n", indent, ++clusters_,
                                  graphviz_escaped(child.name));
            draw_sequence(child.state(), indent + "    ");
            nodes_ += indent + "}\n";
        }
    }

    void draw_operation(const OperationState::Child& child, const std::string& indent) {
        const std::size_t id = ++operations_;
        nodes_ += fmt::format("{}operation{} [shape=box, label=\"{}\"];\n", indent, id, graphviz_escaped(child.name));
        if (id > 1) edges_ += fmt::format("    operation{} -> operation{} [style=bold];\n", id - 1, id);
        for (const auto& slot : child.state().slots) {
            const std::size_t array = draw_array(slot, indent);
            edges_ += fmt::format("    operation{} -> array{} [dir=none, label=\"{}\"];\n", id, array,
                                  graphviz_escaped(slot.name));
        }
    }

    /// Connected slots are one node, under the outermost name.
    std::size_t draw_array(const OperationState::NamedSlot& named, const std::string& indent) {
        const SlotState& slot = *named.state;
        const auto [entry, is_new] = arrays_.try_emplace(slot.connection, arrays_.size() + 1);
        const std::size_t id = entry->second;
        if (!is_new) return id;

        const Shape shape = slot.shape();
        const Shape padded = slot.padded_shape();
        nodes_ += fmt::format("{}array{} [{}label=\"{}\\n{} {}{}\"];\n", indent, id,
                              slot.is_alias ? "style=dashed, " : "", graphviz_escaped(named.name), slot.dtype.name(),
                              shape.to_string(), padded != shape ? "\\npadded to " + padded.to_string() : "");
        if (slot.group->aliased) {
            const std::size_t first = aliases_.try_emplace(slot.group.get(), id).first->second;
            if (first != id) edges_ += fmt::format("    array{} -> array{} [dir=none, style=dashed];\n", id, first);
        }
        return id;
    }

    std::string nodes_;
    std::string edges_;  // Apart, because an edge inside a cluster pulls both its ends in.
    std::size_t operations_ = 0;
    std::size_t clusters_ = 0;
    std::map<std::uint64_t, std::size_t> arrays_;
    std::map<const SlotGroup*, std::size_t> aliases_;
};

}  // namespace

std::string Sequence::to_graphviz() const {
    return Drawing{*state_}.text();
}

}  // namespace v2
}  // namespace yoke
