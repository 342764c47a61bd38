#include "t1/functions.hpp"

#include "t1/located.hpp"

#include <algorithm>
#include <array>

namespace yoke::t1 {
namespace {

using Arguments = std::span<const Datum>;

Datum range(Arguments arguments) {
    const std::int64_t start = arguments.size() == 1 ? 0 : arguments[0].integer();
    const std::int64_t stop = arguments[arguments.size() == 1 ? 0 : 1].integer();
    const std::int64_t step = arguments.size() == 3 ? arguments[2].integer() : 1;
    if (step == 0) fail("the step of a range cannot be zero");
    Datum::List items;
    for (std::int64_t next = start; step > 0 ? next < stop : next > stop;) {
        check_list_length(items.size() + 1);
        items.emplace_back(next);
        if (__builtin_add_overflow(next, step, &next)) break;
    }
    return Datum{std::move(items)};
}

template <Operator Beats>
Datum extreme(Arguments arguments) {
    const Arguments items = arguments.size() == 1 ? Arguments{arguments[0].list()} : arguments;
    if (items.empty()) fail("an empty list has no maximum or minimum");
    return *std::ranges::min_element(items, [](const Datum& a, const Datum& b) { return apply(Beats, a, b).truth(); });
}

Datum sum(Arguments arguments) {
    Datum total;
    for (const Datum& item : arguments[0].list()) total = apply(Operator::add, total, item);
    return total;
}

Datum absolute(Arguments arguments) {
    return apply(arguments[0].real() < 0 ? Operator::subtract : Operator::add, Datum{}, arguments[0]);
}

struct Entry {
    std::string_view name;
    std::size_t most_arguments;
    Function function;
};

constexpr std::array<Entry, 9> functions{{
    {"abs", 1, absolute},
    {"float", 1, [](Arguments arguments) { return Datum{arguments[0].real()}; }},
    {"int", 1, [](Arguments arguments) { return Datum{arguments[0].truncated()}; }},
    {"len", 1, [](Arguments arguments) { return Datum{static_cast<std::int64_t>(arguments[0].list().size())}; }},
    {"list", 1, [](Arguments arguments) { return Datum{arguments[0].list()}; }},
    {"max", SIZE_MAX, extreme<Operator::greater>},
    {"min", SIZE_MAX, extreme<Operator::less>},
    {"range", 3, range},
    {"sum", 1, sum},
}};

}  // namespace

Function find_function(std::string_view name, std::size_t argument_count) {
    const auto* entry = std::ranges::find(functions, name, &Entry::name);
    if (entry == functions.end()) {
        std::string known;
        for (const Entry& other : functions) known += fmt::format("{}{}", known.empty() ? "" : ", ", other.name);
        fail("there is no function '{}', only {}", name, known);
    }
    if (argument_count == 0 || argument_count > entry->most_arguments) {
        fail("{} cannot take {} arguments", name, argument_count);
    }
    return entry->function;
}

}  // namespace yoke::t1
