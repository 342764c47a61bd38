#include "reduce/fold.hpp"

#include "array/traversal/types.hpp"

#include <fmt/core.h>

namespace yoke::detail {

using kernels::Checks;

namespace {

using Kind = DType::Kind;

std::string sum_of(DType type) {
    switch (type.kind) {
        case Kind::boolean: return "a | b";
        case Kind::complex: return fmt::format("make_{}(a.x + b.x, a.y + b.y)", detail::value_type(type));
        // Only unsigned integers are sure to wrap round.
        case Kind::signed_integer: return type.size == 8 ? "(ulong)a + (ulong)b" : "(uint)a + (uint)b";
        default: return "a + b";
    }
}

std::string extreme_of(DType type, bool greatest) {
    if (type.kind == Kind::real) return greatest ? "INFINITY" : "-INFINITY";
    if (type.kind == Kind::boolean) return greatest ? "1" : "0";
    if (type.kind == Kind::signed_integer) return fmt::format("INT{}_{}", 8 * type.size, greatest ? "MAX" : "MIN");
    return greatest ? fmt::format("UINT{}_MAX", 8 * type.size) : "0";
}

std::string conversion(DType from, DType type) {
    if (type.kind == Kind::complex) return fmt::format("make_{}(x.x, x.y)", detail::value_type(type));
    return from.kind == Kind::boolean || type.kind == Kind::boolean ? "x != 0" : "x";
}

}  // namespace

Fold Fold::of(const Reduction& reduction, DType element, const Checks& checks) {
    const DType total = reduction.dtype_.value_or(element);
    checks.computable("src", element);
    checks.computable("dest", total);
    const bool complex = total.kind == Kind::complex;
    if (complex != (element.kind == Kind::complex)) {
        checks.fail(fmt::format("src is {}, which cannot be reduced in {}", element.name(), total.name()));
    }
    Fold fold{element, total, reduction.expression_, reduction.identity_, conversion(element, total)};
    if (reduction.kind_ == Reduction::Kind::sum) {
        fold.combine = sum_of(total);
        fold.identity = complex ? fmt::format("make_{}(0, 0)", detail::value_type(total)) : "0";
    } else if (reduction.kind_ != Reduction::Kind::custom) {
        if (complex) checks.fail(fmt::format("src is {}, which has no minimum or maximum", element.name()));
        const bool least = reduction.kind_ == Reduction::Kind::min;
        fold.combine = fmt::format("a {} b{} ? a : b", least ? '<' : '>', total.kind == Kind::real ? " || a != a" : "");
        fold.identity = extreme_of(total, least);
        fold.needs_elements = true;
    }
    return fold;
}

Defines Fold::defines() const {
    return {{"ELEMENT", detail::value_type(element)},
            {"TOTAL", detail::value_type(total)},
            {"COMBINATION", combine},
            {"IDENTITY", identity},
            {"TERM", term}};
}

std::string Fold::signature() const {
    return fmt::format("{} {} {}\n{}\n{}", detail::value_type(element), detail::value_type(total), combine, identity,
                       term);
}

}  // namespace yoke::detail
