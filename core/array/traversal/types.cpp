#include "array/traversal/types.hpp"

#include <array>
#include <bit>

namespace yoke::detail {
namespace {

std::size_t log2(std::size_t bytes) {
    return static_cast<std::size_t>(std::countr_zero(bytes));
}

}  // namespace

const char* word_type(std::size_t bytes) {
    return std::array{"uchar", "ushort", "uint", "ulong", "uint4"}.at(log2(bytes));
}

const char* value_type(DType dtype) {
    switch (dtype.kind) {
        case DType::Kind::signed_integer: return std::array{"int8_t", "short", "int", "long"}.at(log2(dtype.size));
        case DType::Kind::real: return std::array{"ushort", "float", "double"}.at(log2(dtype.size) - 1);
        case DType::Kind::complex: return dtype.size == 8 ? "float2" : "double2";
        default: return word_type(dtype.size);
    }
}

}  // namespace yoke::detail
