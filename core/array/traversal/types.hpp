// The portable dialect's names for element types.
#pragma once

#include "base/number.hpp"

#include <yoke/dtype.hpp>

#include <cstddef>

namespace yoke::detail {

/// A type that only carries bits: "uchar" to "uint4", for a power of two up to 16 bytes.
const char* word_type(std::size_t bytes);

/// "float", "int8_t", "double2" for complex128, "uchar" for bool. float16 and any other dtype count as bits.
const char* value_type(DType dtype);

}  // namespace yoke::detail
