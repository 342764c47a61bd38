// Which arguments a kernel's parameter takes.
#pragma once

#include "backend/signature.hpp"
#include "base/number.hpp"

#include <yoke/dtype.hpp>
#include <yoke/program.hpp>

#include <optional>
#include <string>
#include <vector>

namespace yoke::detail {

/// A parameter with its type's name parsed, so that a launch compares numbers only.
class CheckedParameter {
public:
    explicit CheckedParameter(backend::Parameter parameter, std::size_t view_rank = 0);

    /// The axes of a VIEW, or 0 for any other parameter.
    [[nodiscard]] std::size_t view_rank() const noexcept { return view_rank_; }

    [[nodiscard]] bool takes_value(DType type) const noexcept;

    /// A weak number of this type as the parameter's own. Empty if it does not fit.
    [[nodiscard]] std::optional<Scalar> converted(DType type, const void* value) const;

    /// A raw buffer, or null.
    [[nodiscard]] bool takes_pointer() const noexcept {
        if (view_rank_ != 0) return false;
        return declared_.kind == Kind::pointer || (declared_.kind == Kind::unknown && declared_.size == sizeof(void*));
    }

    [[nodiscard]] bool takes_array(DType type) const noexcept;
    [[nodiscard]] bool takes_texture(const std::string& type) const noexcept {
        return declared_.or_texture || (declared_.kind == Kind::texture && type.starts_with(declared_.type));
    }
    [[nodiscard]] bool takes_local() const noexcept { return declared_.kind == Kind::local; }

    /// The type of the numbers that a pointer is to, or bytes if it is to none.
    [[nodiscard]] DType element_type() const noexcept { return numeric_ ? numeric_->element : dtype<std::uint8_t>; }

    [[nodiscard]] bool read_only() const noexcept { return declared_.read_only; }

    [[nodiscard]] KernelParameter info() const;

    /// What it takes, as the object of "must be".
    [[nodiscard]] std::string describe() const;

    /// "argument 2 (out)" for the index 1, with the name if it is known.
    [[nodiscard]] std::string label(std::size_t index) const;

private:
    using Kind = backend::Parameter::Kind;

    backend::Parameter declared_;
    std::optional<backend::NumericType> numeric_;
    std::size_t view_rank_;
};

/// One for each argument of a launch. A VIEW is one argument, but two of the compiler's parameters, or three in guard
/// mode.
std::vector<CheckedParameter> checked_parameters(const backend::Signature& signature, bool guard_mode);

}  // namespace yoke::detail
