// Real numbers as C literals.
#include <yoke/program.hpp>

#include <fmt/core.h>

#include <cmath>

namespace yoke {
inline namespace v2 {
namespace {

template <typename Real>
std::string literal(Real value, std::string_view suffix) {
    // Native CUDA has no INFINITY or NAN.
    if (std::isnan(value)) return fmt::format("(0.0{0} / 0.0{0})", suffix);
    if (std::isinf(value)) return fmt::format("({1}.0{0} / 0.0{0})", suffix, value < 0 ? -1 : 1);
    const std::string digits = fmt::format("{}", value);
    return fmt::format("{}{}{}", digits, digits.find_first_of(".e") == std::string::npos ? ".0" : "", suffix);
}

}  // namespace

Define::Define(float value) : text_{literal(value, "f")} {}

Define::Define(double value) : text_{literal(value, "")} {}

}  // namespace v2
}  // namespace yoke
