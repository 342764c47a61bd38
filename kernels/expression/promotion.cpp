#include "expression/promotion.hpp"

#include "array/traversal/types.hpp"
#include "expression/number.hpp"

#include <algorithm>

namespace yoke::kernels {
namespace {

using Kind = DType::Kind;

int order(DType type) {
    switch (type.kind) {
        case Kind::boolean: return 0;
        case Kind::unsigned_integer: return 1;
        case Kind::signed_integer: return 2;
        case Kind::real: return 3;
        default: return 4;
    }
}

/// Bytes in the narrowest real type that stands for this one.
std::size_t precision(DType type) {
    if (is_floating(type)) return detail::real_type(type).size;
    return std::min(2 * type.size, sizeof(double));
}

}  // namespace

DType promote(DType a, DType b) {
    if (order(a) > order(b)) std::swap(a, b);
    if (a.kind == Kind::boolean) return b;
    if (a.kind == b.kind) return {b.kind, std::max(a.size, b.size)};
    if (b.kind == Kind::signed_integer) {
        return a.size == sizeof(std::uint64_t) ? dtype<double> : DType{b.kind, std::max(2 * a.size, b.size)};
    }
    return {b.kind, std::max(precision(a), precision(b)) * (b.kind == Kind::complex ? 2 : 1)};
}

DType promote_weak(DType strong, DType weak) {
    if (order(weak) <= order(strong) || (is_integer(weak) && is_integer(strong))) return strong;
    return strong.kind == Kind::real ? DType{Kind::complex, 2 * std::max(strong.size, sizeof(float))} : weak;
}

bool is_same_kind_cast(DType from, DType to) {
    return order(from) <= order(to);
}

}  // namespace yoke::kernels
