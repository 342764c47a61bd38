// An expression as a flat list of steps, in which equal parts appear once.
#pragma once

#include "expression/node.hpp"
#include "statement/key.hpp"

#include <array>
#include <span>
#include <vector>

namespace yoke::kernels {

/// A place in a Formula. A step's operands come before it.
using Step = std::size_t;

class Formula {
public:
    /// The value is not weak.
    explicit Formula(const Expression& value);

    [[nodiscard]] std::size_t size() const noexcept { return entries_.size(); }
    [[nodiscard]] Step result() const noexcept { return entries_.size() - 1; }
    [[nodiscard]] const Node& operator[](Step step) const noexcept { return *entries_[step].node; }
    [[nodiscard]] std::span<const Step> operands(Step step) const noexcept {
        return std::span{entries_[step].operands}.first((*this)[step].operands.size());
    }

    /// The array that a step reads, in order or by gathering. Null if it reads none.
    [[nodiscard]] const Array* array_of(Step step) const noexcept;

    /// Makes a step read its value from this array.
    void replace(Step step, const Array& array);

    /// Makes a step read a copy of its array, which has the same layout, or a Lookup gather from its stored value.
    void move(Step step, const Array& copy);

    /// Appends all that a step's code depends on to a key, but for its operands' types. It is quicker than the code.
    void add_to_key(Key& key, Step step) const;

private:
    struct Entry {
        const Node* node;
        std::array<Step, Node::max_operands> operands;
    };

    Step add(const Node& node);

    Expression value_;
    std::vector<Expression> replacements_;
    std::vector<Entry> entries_;
    std::vector<std::pair<const Node*, Step>> merged_;  // Nodes that turned out to equal an earlier one.
};

}  // namespace yoke::kernels
