// The Python dictionary at the start of a .npy file.
#pragma once

#include <yoke/dtype.hpp>
#include <yoke/shape.hpp>

#include <string>
#include <string_view>

namespace yoke::detail {

struct NpyHeader {
    DType dtype;
    Shape shape;
    bool fortran_order = false;
    bool swapped = false;  ///< Whether the byte order is not this machine's.
};

/// Throws InvalidArgument.
NpyHeader parse_npy_header(std::string_view text);

/// For a row-major array in this machine's byte order.
std::string format_npy_header(DType dtype, const Shape& shape);

}  // namespace yoke::detail
