#include "runtime/program/parameter.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

namespace yoke::detail {
namespace {

/// The host has no built-in vector or half type, so any struct may stand in for them.
bool is_struct_on_host(const backend::NumericType& type) noexcept {
    return type.lanes > 1 || type.element == dtype<Float16>;
}

std::size_t element_bytes(const backend::NumericType& type) noexcept {
    return type.element.size * type.lanes;
}

bool is_complex_of(DType type, const backend::NumericType& vector) noexcept {
    return vector.lanes % 2 == 0 && vector.element.kind == DType::Kind::real &&
           type == DType{DType::Kind::complex, 2 * vector.element.size};
}

/// 0 unless it is the layout that follows a VIEW's pointer.
std::size_t view_rank_of(const backend::Parameter& parameter) {
    constexpr std::string_view prefix = "yoke_view";
    const std::string_view type = parameter.type;
    return type.starts_with(prefix) ? parse_number<std::size_t>(type.substr(prefix.size())).value_or(0) : 0;
}

}  // namespace

CheckedParameter::CheckedParameter(backend::Parameter parameter, std::size_t view_rank)
    : declared_{std::move(parameter)}, view_rank_{view_rank} {
    const bool any_bytes = declared_.kind == Kind::pointer && declared_.type == "char" && view_rank == 0;
    if (!any_bytes) numeric_ = backend::numeric_type(declared_.type);
}

bool CheckedParameter::takes_value(DType type) const noexcept {
    if (declared_.kind == Kind::unknown) return type.size == declared_.size;
    if (declared_.kind != Kind::value || (declared_.size != 0 && type.size != declared_.size)) return false;
    // An integer may be for an enum, which the compilers do not tell from a struct.
    if (!numeric_) return type.kind != DType::Kind::real;
    if (type.kind == DType::Kind::opaque) return is_struct_on_host(*numeric_);
    return numeric_->lanes == 1 ? type == numeric_->element : is_complex_of(type, *numeric_);
}

std::optional<Scalar> CheckedParameter::converted(DType type, const void* value) const {
    if (declared_.kind != Kind::value || !numeric_) return std::nullopt;
    const DType own = is_complex(type) ? DType{DType::Kind::complex, element_bytes(*numeric_)} : numeric_->element;
    if (!takes_value(own) || (is_floating(type) && !is_floating(own))) return std::nullopt;
    const Number number = Number::read(type, value);
    return number.fits(own) ? std::optional{number.as(own)} : std::nullopt;
}

KernelParameter CheckedParameter::info() const {
    return {declared_.name, declared_.type, numeric_ ? std::optional{numeric_->element} : std::nullopt,
            declared_.kind == Kind::pointer, declared_.read_only};
}

bool CheckedParameter::takes_array(DType type) const noexcept {
    if (!takes_pointer() && view_rank_ == 0) return false;
    // A view's strides count the array's elements, so they must be the parameter's.
    if (view_rank_ != 0 && (numeric_ ? type.size != element_bytes(*numeric_) : type.kind != DType::Kind::opaque))
        return false;
    if (!numeric_ || type == numeric_->element) return true;
    // OpenCL C has no arrays of bool.
    if (type == dtype<bool>) return numeric_->element == dtype<std::uint8_t>;
    if (type.kind == DType::Kind::opaque) return is_struct_on_host(*numeric_) && type.size == element_bytes(*numeric_);
    return is_complex_of(type, *numeric_);
}

std::string CheckedParameter::label(std::size_t index) const {
    const std::string number = "argument " + std::to_string(index + 1);
    return declared_.name.empty() ? number : number + " (" + declared_.name + ")";
}

std::string CheckedParameter::describe() const {
    if (view_rank_ != 0 && (!numeric_ || numeric_->lanes > 1))
        return fmt::format("an array whose elements are each one {}", declared_.type);
    switch (declared_.kind) {
        case Kind::pointer: return numeric_ ? fmt::format("an array of {}", numeric_->element.name()) : "an array";
        case Kind::local: return "LocalMemory";
        case Kind::texture:
            return fmt::format("a {}{}", declared_.type, declared_.type.ends_with('(') ? "any type)" : "");
        case Kind::unknown: return fmt::format("{} bytes long", declared_.size);
        case Kind::unsupported: return fmt::format("of type {}, which Yoke cannot pass", declared_.type);
        case Kind::value: break;
    }
    if (numeric_ && numeric_->lanes == 1) return fmt::format("a value of type {}", numeric_->element.name());
    return fmt::format("a value of type {}, of {} bytes", declared_.type, declared_.size);
}

std::vector<CheckedParameter> checked_parameters(const backend::Signature& signature, bool guard_mode) {
    const std::vector<backend::Parameter>& declared = signature.parameters;
    std::vector<CheckedParameter> checked;
    for (std::size_t i = 0; i < declared.size(); ++i) {
        const std::size_t view_rank = i + 1 < declared.size() ? view_rank_of(declared[i + 1]) : 0;
        checked.emplace_back(declared[i], view_rank);
        if (view_rank != 0) i += guard_mode ? 2 : 1;
    }
    return checked;
}

}  // namespace yoke::detail
