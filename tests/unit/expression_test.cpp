#include "t1/expression.hpp"
#include "support/catch.hpp"

#include <random>

namespace {

using namespace yoke::t1;

/// With 6 for every name.
std::string value_of(const std::string& text) {
    const Expression expression{text};
    StepBudget budget;
    return expression.evaluate(Datum::List(expression.names().size(), Datum{std::int64_t{6}}), budget).to_string();
}

std::string repeated(const std::string& text, std::size_t count) {
    std::string result;
    for (std::size_t i = 0; i < count; ++i) result += text;
    return result;
}

}  // namespace

TEST_CASE("expressions mean what they do in Python") {
    CHECK(value_of("[1 + 2 * 3, 10 - 3 - 2, -2**2, 2**3**2, 2**-1, True + 1]") == "[7, 5, -4, 512, 0.5, 2]");
    CHECK(value_of("[6 / 3, -7 // 2, -7 % 3, 7 % -3, 7.5 % -2, 1 // 0.1]") == "[2.0, -4, 2, -2, -0.5, 9.0]");
    CHECK(value_of("[1 < x <= 6, 3 > 2 > 2, not x == 6.0, 'a' == 1, 2 not in [1]]") ==
          "[True, False, False, False, True]");
    CHECK(value_of("[0 or 5, 0 and 1 // 0, 1 if x else 1 // 0, .5e1]") == "[5, 0, 1, 5.0]");
    CHECK(value_of("[1,] + list(range(9, 0, -4)) + [2**i for i in range(3) if i]") == "[1, 9, 5, 1, 2, 4]");
    CHECK(value_of("[max([1, 3]), min(4, 2), [7, 8][-1], len([]), abs(-2), int(-1.5)]") == "[3, 2, 8, 0, 2, -1]");
    CHECK(value_of("[sum([x for x in range(x)]) + x for x in [2, 3]] + [x]") == "[3, 6, 6]");
    CHECK(Expression{"b * a + max([i + b for i in c])"}.names() == std::vector<std::string>{"b", "a", "c"});
}

TEST_CASE("a bad expression gets the cause") {
    CHECK_FAILS(InvalidArgument, "expected ')'", value_of("(1 + 2"));
    CHECK_FAILS(InvalidArgument, "'&' at column 3", value_of("1 && 2"));
    CHECK_FAILS(InvalidArgument, "no function '__import__'", value_of("__import__('os')"));
    CHECK_FAILS(InvalidArgument, "outside a list of 1", value_of("[1][1]"));
    for (const char* text : {"1 / 0", "1 // 0", "1 % 0.0", "0 ** -1"}) {
        CHECK_FAILS(InvalidArgument, "division by zero", value_of(text));
    }
    for (const char* text : {"2**63", "9**9**9", "2**62 * 2", "(-2)**63 // -1", "-(-2)**63"}) {
        CHECK_FAILS(InvalidArgument, "overflows", value_of(text));
    }
}

TEST_CASE("an expression past a limit is refused") {
    CHECK(value_of(repeated("1+", 8000) + "1") == "8001");
    CHECK_FAILS(InvalidArgument, "characters", value_of(repeated("1+", 9000) + "1"));
    for (const char* opener : {"(", "[", "-", "not ", "2**", "x[", "max(", "1 if 1 else "}) {
        CHECK_FAILS(InvalidArgument, "nest", value_of(repeated(opener, 1000) + "1"));
    }
    CHECK_FAILS(InvalidArgument, "items", value_of("range(10**18)"));
    CHECK_FAILS(InvalidArgument, "steps", value_of("[sum(range(99999)) for i in range(99999)]"));
}

TEST_CASE("a mangled expression gives a value or InvalidArgument") {
    const std::string original = "max([2**i // -3 % x for i in range(1, 9) if not 1.5 < i <= 4] + [7])or'a'[0]";
    std::mt19937 random{1};
    int evaluated = 0;
    for (int round = 0; round < 3000; ++round) {
        std::string text = original;
        for (int edit = 0; edit <= round % 3; ++edit) {
            const std::string piece = original.substr(random() % original.size(), random() % 5);
            text.replace(random() % text.size(), random() % 4, piece);
        }
        try {
            evaluated += value_of(text).empty() ? 0 : 1;
        } catch (const yoke::InvalidArgument&) {
            // Most edits break the syntax.
        }
    }
    CHECK(evaluated > 100);
}
