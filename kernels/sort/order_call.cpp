#include "sort/order_call.hpp"

#include "array/traversal/types.hpp"
#include "expression/functions.hpp"
#include "expression/promotion.hpp"

namespace yoke::kernels {
namespace {

const char* bits_of(DType type) {
    if (type == dtype<Float16>) return "yoke_half_bits(x)";
    if (type.kind != DType::Kind::real) return "((KeyBits)(x))";
    return type == dtype<float> ? "as_uint(x)" : "as_ulong(x)";
}

int mantissa_bits(DType type) {
    if (type.kind != DType::Kind::real) return 0;
    return type.size == 2 ? 10 : type.size == 4 ? 23 : 52;
}

}  // namespace

DType OrderCall::cargo_type() const {
    if (!has_cargo()) return dtype<std::uint8_t>;
    if (reading().value_count() == 1) return length() > UINT32_MAX ? dtype<std::uint64_t> : dtype<std::uint32_t>;
    return working_type(reading().dtype_of(1));
}

std::uint64_t OrderCall::flip() const {
    const DType type = reading().dtype_of(0);
    const std::uint64_t top = std::uint64_t{1} << (8 * type.size - 1);
    if (type.kind == DType::Kind::real) return descending_ ? top : 0;
    return (type.kind == DType::Kind::signed_integer ? top : 0) ^ (descending_ ? top - 1 + top : 0);
}

Defines OrderCall::defines() const {
    const DType type = reading().dtype_of(0);
    return {{"KeyBits", detail::value_type({DType::Kind::unsigned_integer, type.size})},
            {"Code", type.size == 8 ? "ulong" : "uint"},
            {"CODE_BYTES", type.size == 8 ? 8 : 4},
            {"BITS(x)", bits_of(type)},
            {"MANTISSA_BITS", mantissa_bits(type)},
            {"WRITES_KEYS", rows_.keys.size() != 0},
            {"CARGO", has_cargo() ? reading().value_count() : 0},
            {"Cargo", working_type_name(cargo_type())},
            {"Landed", detail::value_type(rows_.cargo.dtype())},
            {"LANDED(x)", stored_form(rows_.cargo.dtype())}};
}

void OrderCall::add_outputs(TuningProblem& problem) const {
    for (const Array& result : {rows_.keys, rows_.cargo}) {
        if (result.size() == 0) continue;
        problem.outputs.push_back({as_bits(result)});
        if (reading().reads(result)) problem.in_place.push_back(result);
    }
}

}  // namespace yoke::kernels
