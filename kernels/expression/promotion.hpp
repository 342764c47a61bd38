// NumPy 2's rules for the type of a result.
#pragma once

#include <yoke/dtype.hpp>

namespace yoke::kernels {

/// `numpy.promote_types`.
DType promote(DType a, DType b);

/// The same where one side is a weak number, of which only the kind counts.
DType promote_weak(DType strong, DType weak);

/// The type in which values are computed: float32 for float16, and otherwise their own.
constexpr DType working_type(DType type) noexcept {
    return type == dtype<Float16> ? dtype<float> : type;
}

/// `numpy.can_cast(from, to, "same_kind")`.
bool is_same_kind_cast(DType from, DType to);

}  // namespace yoke::kernels
