// Recursive descent, with a function for each level of Python's precedence.
#include "t1/parser.hpp"

#include "t1/lexer.hpp"
#include "t1/limits.hpp"
#include "t1/located.hpp"

#include <array>
#include <span>

namespace yoke::t1 {
namespace {

struct Spelling {
    std::string_view symbol;
    Operator operation;
};

constexpr std::array<Spelling, 8> comparisons{{{"==", Operator::equal},
                                               {"!=", Operator::not_equal},
                                               {"<", Operator::less},
                                               {"<=", Operator::less_equal},
                                               {">", Operator::greater},
                                               {">=", Operator::greater_equal},
                                               {"in", Operator::in},
                                               {"not", Operator::not_in}}};
constexpr std::array<Spelling, 2> signs{{{"+", Operator::add}, {"-", Operator::subtract}}};
constexpr std::array<Spelling, 4> products{
    {{"*", Operator::multiply}, {"/", Operator::divide}, {"//", Operator::floor_divide}, {"%", Operator::modulo}}};

Node starting_with(Node::Kind kind, Node first) {
    Node node{kind};
    node.operands.push_back(std::move(first));
    return node;
}

void extend(Node& chain, Operator operation, Node operand) {
    chain.operators.push_back(operation);
    chain.operands.push_back(std::move(operand));
}

/// A node that joins nothing gives way to its only operand.
Node simplified(Node node) {
    return std::move(node.operands.size() == 1 ? node.operands.front() : node);
}

class Parser {
public:
    explicit Parser(std::string_view text) : tokens_{tokenize(text)} {}

    Node whole() {
        Node node = conditional();
        if (next().kind != Token::Kind::end) fail_expecting("an operator");
        return node;
    }

private:
    using Rule = Node (Parser::*)();

    [[nodiscard]] const Token& next() const { return tokens_[position_]; }

    [[noreturn]] void fail_expecting(std::string_view wanted) const {
        if (next().kind == Token::Kind::end) fail("expected {}, but the expression ends", wanted);
        fail("expected {} at column {}, but found '{}'", wanted, next().column, next().spelling);
    }

    bool accept(std::string_view symbol) {
        if (next().kind != Token::Kind::symbol || next().spelling != symbol) return false;
        ++position_;
        return true;
    }

    void expect(std::string_view symbol) {
        if (!accept(symbol)) fail_expecting(fmt::format("'{}'", symbol));
    }

    const Operator* accept_one_of(std::span<const Spelling> spellings) {
        for (const auto& [symbol, operation] : spellings) {
            if (!accept(symbol)) continue;
            if (operation == Operator::not_in) expect("in");
            return &operation;
        }
        return nullptr;
    }

    /// All recursion goes through here.
    Node nested(Rule rule) {
        if (++depth_ > max_expression_nesting) fail("an expression may nest at most {} deep", max_expression_nesting);
        Node node = (this->*rule)();
        --depth_;
        return node;
    }

    Node joined_by(std::string_view keyword, Node::Kind kind, Rule operand) {
        Node node = starting_with(kind, (this->*operand)());
        while (accept(keyword)) node.operands.push_back((this->*operand)());
        return simplified(std::move(node));
    }

    Node joined_by(std::span<const Spelling> spellings, Node::Kind kind, Rule operand) {
        Node node = starting_with(kind, (this->*operand)());
        while (const Operator* operation = accept_one_of(spellings)) extend(node, *operation, (this->*operand)());
        return simplified(std::move(node));
    }

    Node conditional() {
        Node node = starting_with(Node::Kind::conditional, disjunction());
        if (accept("if")) {
            node.operands.push_back(disjunction());
            expect("else");
            node.operands.push_back(nested(&Parser::conditional));
        }
        return simplified(std::move(node));
    }

    Node disjunction() { return joined_by("or", Node::Kind::any, &Parser::conjunction); }
    Node conjunction() { return joined_by("and", Node::Kind::all, &Parser::negation); }
    Node negation() {
        return accept("not") ? starting_with(Node::Kind::negation, nested(&Parser::negation)) : comparison();
    }
    Node comparison() { return joined_by(comparisons, Node::Kind::comparison, &Parser::sum); }
    Node sum() { return joined_by(signs, Node::Kind::chain, &Parser::product); }
    Node product() { return joined_by(products, Node::Kind::chain, &Parser::signed_power); }

    Node signed_power() {
        if (const Operator* sign = accept_one_of(signs)) {
            Node from_zero = starting_with(Node::Kind::chain, Node{});
            extend(from_zero, *sign, nested(&Parser::signed_power));
            return from_zero;
        }
        Node node = starting_with(Node::Kind::chain, atom());
        while (accept("[")) {
            extend(node, Operator::index, nested(&Parser::conditional));
            expect("]");
        }
        if (accept("**")) extend(node, Operator::power, nested(&Parser::signed_power));
        return simplified(std::move(node));
    }

    Node atom() {
        if (next().kind == Token::Kind::literal) return {.value = tokens_[position_++].value};
        if (accept("[")) return nested(&Parser::list);
        if (accept("(")) {
            Node inner = nested(&Parser::conditional);
            expect(")");
            return inner;
        }
        Node node{.kind = Node::Kind::input, .name = name("a value")};
        if (accept("(")) {
            node.kind = Node::Kind::call;
            add_items(node, ")");
            node.function = find_function(node.name, node.operands.size());
        }
        return node;
    }

    std::string name(std::string_view wanted) {
        if (next().kind != Token::Kind::name) fail_expecting(wanted);
        return std::string{tokens_[position_++].spelling};
    }

    void add_items(Node& node, std::string_view closer) {
        while (!accept(closer)) {
            node.operands.push_back(nested(&Parser::conditional));
            if (accept(",")) continue;
            expect(closer);
            return;
        }
    }

    Node list() {
        if (accept("]")) return {Node::Kind::list};
        Node node = starting_with(Node::Kind::list, conditional());
        if (accept(",")) {
            add_items(node, "]");
            return node;
        }
        if (accept("for")) {
            node.kind = Node::Kind::comprehension;
            node.name = name("a name");
            expect("in");
            node.operands.push_back(disjunction());
            if (accept("if")) node.operands.push_back(disjunction());
        }
        expect("]");
        return node;
    }

    std::vector<Token> tokens_;
    std::size_t position_ = 0;
    std::size_t depth_ = 0;
};

}  // namespace

Node parse(std::string_view text) {
    return Parser{text}.whole();
}

}  // namespace yoke::t1
