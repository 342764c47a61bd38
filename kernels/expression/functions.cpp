#include "expression/functions.hpp"

#include "array/traversal/types.hpp"
#include "base/fail.hpp"
#include "expression/promotion.hpp"

#include <fmt/format.h>

#include <array>

namespace yoke::kernels {
namespace {

enum class Result : std::uint8_t { same, boolean, real, complex };
enum class Treatment : std::uint8_t { computed, refused, as_bool, as_int8, as_real, as_float64 };

/// What a function does with one kind of type.
struct Cell {
    constexpr Cell(const char* text) : treatment{Treatment::computed}, code{text} {}
    constexpr Cell(Treatment instead) : treatment{instead} {}

    Treatment treatment;
    const char* code = nullptr;
};

struct Function {
    std::string_view name;
    Result result;
    Cell booleans;
    Cell integers;
    Cell reals;
    Cell complexes;

    [[nodiscard]] const Cell& cell_for(DType type) const noexcept {
        switch (type.kind) {
            case DType::Kind::boolean: return booleans;
            case DType::Kind::real: return reals;
            case DType::Kind::complex: return complexes;
            default: return integers;
        }
    }
};

const Function& function_for(detail::Operator op) {
    using enum Treatment;
    static constexpr std::array table{
#define YOKE_FUNCTION(form, name, result, ...) Function{#name, Result::result, __VA_ARGS__},
#define YOKE_OPERATOR(form, name, symbol, ...) YOKE_FUNCTION(form, name, __VA_ARGS__)
#include <yoke/functions.inc>
#undef YOKE_FUNCTION
#undef YOKE_OPERATOR
    };
    return table.at(static_cast<std::size_t>(op));
}

}  // namespace

std::string_view name_of(detail::Operator op) {
    return function_for(op).name;
}

DType working_type(detail::Operator op, DType common) {
    switch (function_for(op).cell_for(common).treatment) {
        case Treatment::computed: return common;
        case Treatment::as_bool: return dtype<bool>;
        case Treatment::as_int8: return dtype<std::int8_t>;
        case Treatment::as_real: return promote(common, dtype<float>);
        case Treatment::as_float64: return dtype<double>;
        case Treatment::refused: break;
    }
    fail("{} does not take {}: cast it first", name_of(op), common.name());
}

DType result_type(detail::Operator op, DType working) {
    switch (function_for(op).result) {
        case Result::boolean: return dtype<bool>;
        case Result::real: return detail::real_type(working);
        case Result::complex: return promote(working, {DType::Kind::complex, 2 * sizeof(float)});
        case Result::same: break;
    }
    return working;
}

std::string device_name(detail::Operator op, DType working) {
    return fmt::format("{}_{}", name_of(op), working.name());
}

std::string device_definition(detail::Operator op, DType working, std::size_t operands) {
    const char* const type = working_type_name(working);
    const bool wide = detail::real_type(working).size == 8;
    const std::string code = fmt::format(fmt::runtime(function_for(op).cell_for(working).code), fmt::arg("T", type),
                                         fmt::arg("U", wide ? "ulong" : "uint"), fmt::arg("bits", 8 * working.size),
                                         fmt::arg("f", wide ? "" : "f"));
    return fmt::format("DEVICE_FN {} {}({} a{}) {{ return {}; }}\n", working_type_name(result_type(op, working)),
                       device_name(op, working), type, operands == 2 ? fmt::format(", {} b", type) : "", code);
}

const char* working_type_name(DType type) {
    return detail::value_type(working_type(type));
}

}  // namespace yoke::kernels
