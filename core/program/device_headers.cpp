#include "program/device_headers.hpp"

#include "embedded/complex_h.hpp"

namespace yoke::inline v1::detail {

std::optional<std::string_view> device_header(std::string_view name) {
    if (name == "yoke/device/complex.h") return embedded::complex_h;
    return std::nullopt;
}

}  // namespace yoke::inline v1::detail
