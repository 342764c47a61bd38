#include "t1/expression.hpp"

#include "t1/located.hpp"
#include "t1/parser.hpp"

#include <algorithm>

namespace yoke::t1 {
namespace {

using Names = std::vector<std::string>;

/// Gives each name a slot, so that evaluation looks nothing up.
void resolve(Node& node, Names& inputs, Names& loop_variables) {
    if (node.kind == Node::Kind::input) {
        const auto innermost = std::find(loop_variables.rbegin(), loop_variables.rend(), node.name);
        if (innermost != loop_variables.rend()) {
            node.kind = Node::Kind::loop_variable;
            node.slot = static_cast<std::size_t>(loop_variables.rend() - innermost) - 1;
            return;
        }
        node.slot = static_cast<std::size_t>(std::ranges::find(inputs, node.name) - inputs.begin());
        if (node.slot == inputs.size()) inputs.push_back(node.name);
    }
    for (std::size_t i = 0; i < node.operands.size(); ++i) {
        const bool is_in_loop = node.kind == Node::Kind::comprehension && i != 1;
        if (is_in_loop) loop_variables.push_back(node.name);
        resolve(node.operands[i], inputs, loop_variables);
        if (is_in_loop) loop_variables.pop_back();
    }
}

class Evaluator {
public:
    Evaluator(std::span<const Datum> inputs, StepBudget& budget) : inputs_{inputs}, budget_{budget} {}

    Datum value_of(const Node& node) {
        spend(1);
        switch (node.kind) {
            case Node::Kind::literal: return node.value;
            case Node::Kind::input: return inputs_[node.slot];
            case Node::Kind::loop_variable: return loop_variables_[node.slot];
            case Node::Kind::chain: return chain(node);
            case Node::Kind::comparison: return Datum{comparison(node)};
            case Node::Kind::any: return first_that_is(true, node);
            case Node::Kind::all: return first_that_is(false, node);
            case Node::Kind::negation: return Datum{!value_of(node.operands[0]).truth()};
            case Node::Kind::conditional: return value_of(node.operands[value_of(node.operands[1]).truth() ? 0 : 2]);
            case Node::Kind::call: return charged(node.function(operands(node)));
            case Node::Kind::list: return Datum{operands(node)};
            case Node::Kind::comprehension: break;
        }
        return comprehension(node);
    }

private:
    void spend(std::uint64_t steps) {
        budget_.spent += steps;
        if (budget_.spent > budget_.limit) fail("evaluation takes more than the limit of {} steps", budget_.limit);
    }

    void charge(const Datum& value) {
        if (value.is_list()) spend(value.list().size());
    }

    Datum charged(Datum value) {
        charge(value);
        return value;
    }

    Datum::List operands(const Node& node) {
        Datum::List values;
        values.reserve(node.operands.size());
        for (const Node& operand : node.operands) values.push_back(charged(value_of(operand)));
        return values;
    }

    Datum chain(const Node& node) {
        Datum result = value_of(node.operands[0]);
        for (std::size_t i = 0; i < node.operators.size(); ++i) {
            result = apply(node.operators[i], result, value_of(node.operands[i + 1]));
            charge(result);
        }
        return result;
    }

    bool comparison(const Node& node) {
        Datum left = value_of(node.operands[0]);
        for (std::size_t i = 0; i < node.operators.size(); ++i) {
            Datum right = value_of(node.operands[i + 1]);
            charge(right);
            if (!apply(node.operators[i], left, right).truth()) return false;
            left = std::move(right);
        }
        return true;
    }

    /// `or` and `and` give the operand that settles them, or else the last.
    Datum first_that_is(bool truth, const Node& node) {
        Datum result;
        for (const Node& operand : node.operands) {
            result = value_of(operand);
            if (result.truth() == truth) break;
        }
        return result;
    }

    Datum comprehension(const Node& node) {
        const Datum source = value_of(node.operands[1]);
        const bool is_filtered = node.operands.size() == 3;
        Datum::List items;
        for (const Datum& item : source.list()) {
            loop_variables_.push_back(item);
            if (!is_filtered || value_of(node.operands[2]).truth()) items.push_back(value_of(node.operands[0]));
            loop_variables_.pop_back();
        }
        return Datum{std::move(items)};
    }

    std::span<const Datum> inputs_;
    StepBudget& budget_;
    std::vector<Datum> loop_variables_;
};

}  // namespace

Expression::Expression(std::string_view text) {
    auto root = std::make_shared<Node>(parse(text));
    Names loop_variables;
    resolve(*root, names_, loop_variables);
    root_ = std::move(root);
}

Datum Expression::evaluate(std::span<const Datum> inputs, StepBudget& budget) const {
    if (inputs.size() < names_.size()) fail("the name '{}' is not defined", names_[inputs.size()]);
    return Evaluator{inputs, budget}.value_of(*root_);
}

}  // namespace yoke::t1
