// NumPy 2's rules for the type of a result.
#pragma once

#include <yoke/dtype.hpp>

namespace yoke::kernels {

/// `numpy.promote_types`.
DType promote(DType a, DType b);

/// The same where one side is a weak number, of which only the kind counts.
DType promote_weak(DType strong, DType weak);

/// `numpy.can_cast(from, to, "same_kind")`.
bool is_same_kind_cast(DType from, DType to);

}  // namespace yoke::kernels
