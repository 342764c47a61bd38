#include "statement/code.hpp"

#include "array/traversal/types.hpp"
#include "embedded/accumulators_kernel.hpp"
#include "embedded/complex_functions_kernel.hpp"
#include "embedded/functions_kernel.hpp"
#include "expression/functions.hpp"

#include <fmt/format.h>

#include <set>

namespace yoke::kernels {
namespace {

using Scope = Pass::Scope;

/// A value from memory or from a parameter. Any byte of a bool but 0 is true, and counts as 1.
std::string loaded(const std::string& stored, DType type) {
    if (type == dtype<bool>) return stored + " != 0";
    return type == dtype<Float16> ? fmt::format("yoke_half_value({})", stored) : stored;
}

std::string converted(const std::string& value, DType from, DType to) {
    const std::string real = is_complex(from) ? value + ".x" : value;
    const std::string imag = is_complex(from) ? value + ".y" : "0";
    if (to == dtype<bool>) return fmt::format("{} != 0 || {} != 0", real, imag);
    if (to == dtype<Float16>)
        return fmt::format("round_to_float16({}({}))",
                           detail::real_type(from) == dtype<double> ? "round_to_odd" : "(float)", real);
    if (!is_complex(to)) return fmt::format("({}){}", detail::value_type(to), real);
    return fmt::format("make_{0}(({1}){2}, ({1}){3})", detail::value_type(to),
                       detail::value_type(detail::real_type(to)), real, imag);
}

std::string extreme(DType type, bool greatest) {
    if (is_floating(type)) return greatest ? "INFINITY" : "-INFINITY";
    if (type == dtype<bool>) return greatest ? "1" : "0";
    if (type.kind == DType::Kind::signed_integer)
        return fmt::format("INT{}_{}", 8 * type.size, greatest ? "MAX" : "MIN");
    return greatest ? fmt::format("UINT{}_MAX", 8 * type.size) : "0";
}

/// The value that `op` leaves others unchanged by, or for a comparison the one that beats nothing.
std::string identity_of(Operator op, DType type) {
    const auto is_one_of = [&](auto... ops) { return ((op == ops) || ...); };
    const auto both_parts = [&](const std::string& real, const std::string& imag) {
        return is_complex(type) ? fmt::format("make_{}({}, {})", detail::value_type(type), real, imag) : real;
    };
    if (is_one_of(Operator::add, Operator::logical_or)) return both_parts("0", "0");
    if (is_one_of(Operator::multiply, Operator::logical_and)) return both_parts("1", "0");
    if (is_one_of(Operator::fmin, Operator::fmax) && is_floating(type)) return both_parts("NAN", "NAN");
    const std::string part = extreme(type, is_one_of(Operator::minimum, Operator::fmin, Operator::less));
    return both_parts(part, part);
}

class Writer {
public:
    explicit Writer(const Pass& pass) : pass_{pass}, formula_{pass.formula()} {}

    detail::TraversalBody write() {
        detail::TraversalBody body{pass_.folds().empty() ? "elementwise" : "reduction",
                                   compute({{pass_.root()}}, pass_.root_scope())};
        if (pass_.dest().dtype() == dtype<Float16>)
            body.result.value = fmt::format("yoke_half_bits({})", body.result.value);
        for (const Step fold : pass_.folds()) {
            define_accumulator(body.terms.size(), *formula_[fold].as<Fold>(), formula_[fold].operands.front().dtype());
            body.terms.push_back(compute(formula_.operands(fold), Scope::inside));
        }
        return completed(std::move(body));
    }

    detail::TraversalBody write_bundle(std::span<const char* const> names,
                                       const std::optional<Combination>& combination) {
        const std::span<const Step> values = formula_.operands(pass_.root());
        detail::TraversalBody body{"", compute(values, Scope::inside)};
        for (std::size_t i = 0; i != values.size(); ++i) {
            body.result.steps += fmt::format("const {0} {1} = step{2};\n(void){1};\n",
                                             working_type_name(formula_[values[i]].dtype), names[i], values[i]);
        }
        if (combination) define_accumulator(0, combination->fold, combination->dtype);
        return completed(std::move(body));
    }

private:
    [[nodiscard]] detail::TraversalBody completed(detail::TraversalBody body) const {
        body.reads_dest = pass_.reads_dest();
        for (const Step step : pass_.arguments()) {
            if (formula_[step].as<Node::Gather>() != nullptr) body.tables.push_back(formula_[step].dtype);
            if (formula_[step].as<Scalar>() != nullptr) body.scalars.push_back(parameter_type(formula_[step].dtype));
        }
        body.functions = libraries() + definitions_;
        return body;
    }

    /// The statements that some steps need, and those steps as a list.
    detail::Computation compute(std::span<const Step> results, Scope scope) {
        std::vector<bool> needed(formula_.size());
        for (const Step step : results) needed[step] = true;
        for (Step step = formula_.size(); step-- > 0;) {
            if (!needed[step] || formula_[step].as<Fold>() != nullptr) continue;
            for (const Step operand : formula_.operands(step)) needed[operand] = true;
        }
        detail::Computation computation{.value = list_of(results)};
        for (Step step = 0; step != formula_.size(); ++step) {
            if (needed[step])
                computation.steps += fmt::format("const {} step{} = {};\n", working_type_name(formula_[step].dtype),
                                                 step, code_of(step, scope));
        }
        return computation;
    }

    static std::string list_of(std::span<const Step> steps) {
        return steps.empty() ? "" : fmt::format("step{}", fmt::join(steps, ", step"));
    }

    std::string code_of(Step step, Scope scope) {
        const Node& node = formula_[step];
        const std::size_t number = pass_.number_of(step, scope);
        const std::span<const Step> operands = formula_.operands(step);
        if (node.as<Scalar>() != nullptr) return loaded(fmt::format("scalar{}", number), node.dtype);
        if (node.as<Fold>() != nullptr) return fmt::format("TOTAL({})", number);
        if (const auto* const custom = node.as<Node::Custom>())
            return fmt::format("{}({})", define_custom(step, custom->code), list_of(operands));
        if (operands.empty()) return loaded(fmt::format("element{}", number), node.dtype);

        std::string first = list_of(operands.first(1));
        const DType from = node.operands.front().dtype();
        if (node.as<Node::RolledPlaces>() != nullptr || node.as<Node::Indices>() != nullptr) return first;
        if (node.as<Node::Gather>() != nullptr)
            return loaded(fmt::format("table{}[(Index){}]", number, first), node.dtype);
        if (node.as<Node::Where>() != nullptr)
            return fmt::format("{} ? step{} : step{}", first, operands[1], operands[2]);
        if (const auto* const call = node.as<Node::Call>())
            return fmt::format("{}({})", function(call->op, from, operands.size()), list_of(operands));
        if (!node.as<Node::Cast>()->rounds) return converted(first, from, node.dtype);
        needs_dialect_headers_ = true;
        return fmt::format("{}_cast({}, {})", is_floating(from) ? "round" : "saturate", detail::value_type(node.dtype),
                           first);
    }

    /// Defines it on first use, and returns its name.
    std::string function(Operator op, DType type, std::size_t operands) {
        std::string name = device_name(op, type);
        if (defined_.insert(name).second) definitions_ += device_definition(op, type, operands);
        return name;
    }

    std::string define_custom(Step step, const std::string& code) {
        const Node& node = formula_[step];
        std::string name = fmt::format("custom{}", step);
        if (!defined_.insert(name).second) return name;
        std::vector<std::string> parameters;
        for (const Expression& operand : node.operands)
            parameters.push_back(
                fmt::format("{} {}", working_type_name(operand.dtype()), static_cast<char>('a' + parameters.size())));
        if (parameters.empty()) parameters.emplace_back("void");
        define_users(working_type_name(node.dtype), fmt::format("{}({})", name, fmt::join(parameters, ", ")), code,
                     node.dtype == dtype<bool> ? " != 0" : "");
        return name;
    }

    /// The user's code has lines of its own, as it may end with a comment.
    void define_users(const char* type, const std::string& head, const std::string& code, const char* after = "") {
        needs_dialect_headers_ = true;
        definitions_ += fmt::format("DEVICE_FN {} {} {{ return (\n{}\n){}; }}\n", type, head, code, after);
    }

    void define_accumulator(std::size_t n, const Fold& fold, DType element) {
        needs_accumulators_ = true;
        const char* const type = working_type_name(element);
        const std::string identity = fmt::format("identity{}(void)", n);
        const std::string combine = fmt::format("combine{0}({1} a, {1} b)", n, type);
        std::string line = fmt::format("PLAIN_ACCUMULATOR({}, {})\n", n, type);
        switch (fold.kind) {
            case Fold::Kind::plain:
                if (fold.op == Operator::add && is_floating(element))
                    line = fmt::format("{}_SUM({}, {})\n", is_complex(element) ? "COMPLEX" : "REAL", n,
                                       working_type_name(detail::real_type(element)));
                line = fmt::format(
                    "DEVICE_FN {0} {1} {{ return {2}; }}\nDEVICE_FN {0} {3} {{ return {4}(a, b); }}\n{5}", type,
                    identity, identity_of(fold.op, element), combine, function(fold.op, element, 2), line);
                break;
            case Fold::Kind::users:
                define_users(type, identity, fold.identity);
                define_users(type, combine, fold.combination);
                break;
            case Fold::Kind::place:
                line = fmt::format("PLACE_ACCUMULATOR({}, {}, {}, ", n, type, function(fold.op, element, 2));
                line += fmt::format("{}, {})\n", function(Operator::isnan, element, 1), identity_of(fold.op, element));
                break;
            default:
                line = fmt::format("SCATTER_ACCUMULATOR({}, {}, {:d})\n", n, type,
                                   fold.kind == Fold::Kind::scatter_of_some);
        }
        definitions_ += line;
    }

    /// Only those that are needed, as reading them is a good part of a compilation.
    [[nodiscard]] std::string libraries() const {
        bool complexes = false;
        bool halves = false;
        for (Step step = 0; step != formula_.size(); ++step) {
            complexes = complexes || (pass_.uses(step) && is_complex(formula_[step].dtype));
            halves = halves || (pass_.uses(step) && formula_[step].dtype == dtype<Float16>);
        }
        std::string text;
        if (halves || pass_.dest().dtype() == dtype<Float16>) text += "#include <yoke/device/float16.h>\n";
        if (complexes || needs_dialect_headers_) text += "#include <yoke/device/complex.h>\n";
        if (needs_dialect_headers_) text += "#include <yoke/device/bits.h>\n#include <yoke/device/math.h>\n";
        text += embedded::functions_kernel;
        if (complexes) text += embedded::complex_functions_kernel;
        if (needs_accumulators_) text += embedded::accumulators_kernel;
        return text;
    }

    const Pass& pass_;
    const Formula& formula_;
    std::set<std::string> defined_;
    std::string definitions_;
    bool needs_dialect_headers_ = false;
    bool needs_accumulators_ = false;
};

}  // namespace

detail::TraversalBody body_of(const Pass& pass) {
    return Writer{pass}.write();
}

detail::TraversalBody body_of(const Pass& pass, std::span<const char* const> names,
                              const std::optional<Combination>& combination) {
    return Writer{pass}.write_bundle(names, combination);
}

std::int64_t state_bytes(const Node& fold) {
    const auto value = detail::to_int64(std::max(fold.operands.front().dtype().size, sizeof(float)));
    switch (fold.as<Fold>()->kind) {
        case Fold::Kind::plain:
        case Fold::Kind::users: return value;
        case Fold::Kind::place: return 2 * std::max<std::int64_t>(value, sizeof(std::int64_t));
        default: return 4 * value;
    }
}

DType parameter_type(DType scalar) noexcept {
    const bool as_bits = scalar == dtype<bool> || scalar == dtype<Float16>;
    return as_bits ? DType{DType::Kind::unsigned_integer, scalar.size} : scalar;
}

}  // namespace yoke::kernels
