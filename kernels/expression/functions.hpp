// The library's side of the table of element-wise functions, yoke/functions.inc.
#pragma once

#include <yoke/expression.hpp>

#include <string>
#include <string_view>

namespace yoke::kernels {

/// NumPy's name, such as "add" or "sqrt".
std::string_view name_of(detail::Operator op);

/// The type to which a function converts operands whose common type is `common`.
/// Throws InvalidArgument if it takes none such.
DType working_type(detail::Operator op, DType common);

DType result_type(detail::Operator op, DType working);

/// The function's name in a kernel, such as "add_float32", and its definition.
std::string device_name(detail::Operator op, DType working);
std::string device_definition(detail::Operator op, DType working, std::size_t operands);

/// The type in which a kernel holds a value while it computes: "float" for float16.
const char* working_type_name(DType type);

}  // namespace yoke::kernels
