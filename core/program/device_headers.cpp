#include "program/device_headers.hpp"

#include "embedded/complex_h.hpp"
#include "embedded/rank_h.hpp"
#include "embedded/reduce_h.hpp"
#include "embedded/transpose_h.hpp"

namespace yoke {
inline namespace v2 {
namespace detail {

std::optional<std::string_view> device_header(std::string_view name) {
    if (name == "yoke/device/complex.h") return embedded::complex_h;
    if (name == "yoke/device/rank.h") return embedded::rank_h;
    if (name == "yoke/device/reduce.h") return embedded::reduce_h;
    if (name == "yoke/device/transpose.h") return embedded::transpose_h;
    return std::nullopt;
}

}  // namespace detail
}  // namespace v2
}  // namespace yoke
