// An expression, flattened into a kernel's arguments and the steps of its code.
#pragma once

#include "array/traversal/traversal_kernel.hpp"
#include "elementwise/number.hpp"

#include <yoke/expression.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace yoke::kernels {

class Formula {
public:
    /// `dest = value`, which has dest's dtype and broadcasts to its shape.
    Formula(const Array& dest, const Expression& value);

    /// `dest = value`, bit for bit.
    Formula(const Array& dest, const Scalar& value);

    /// The destination, and then each other array that is read, once, and in the destination's shape.
    [[nodiscard]] const std::vector<Array>& arrays() const noexcept { return arrays_; }
    [[nodiscard]] const Array& dest() const noexcept { return arrays_.front(); }
    [[nodiscard]] bool reads_dest() const noexcept { return reads_dest_; }
    [[nodiscard]] const std::vector<Scalar>& scalars() const noexcept { return scalars_; }

    /// Puts a copy in the place of an array that is read.
    void replace(std::size_t number, const Array& copy) { arrays_[number] = copy; }

    /// Throws InvalidArgument if it has too many arrays or numbers.
    void require_within_limits() const;

    /// A type of the highest precision that any step works in.
    [[nodiscard]] DType most_precise() const noexcept;

    /// Equal for formulas with the same code, and quicker to make than that.
    [[nodiscard]] std::string signature() const;

    /// The code for each element.
    [[nodiscard]] detail::TraversalBody body() const;

private:
    struct Step {
        enum class Kind : std::uint8_t { array, scalar, cast, unary, binary };

        Kind kind{};
        DType dtype{};
        std::size_t first = 0;  ///< The number of an array, of a scalar, or of an earlier step.
        std::size_t second = 0;
        detail::Operator op{};
    };

    std::size_t add_steps(const Expression& expression);
    std::size_t add_array(const Array& array);
    std::size_t add_scalar(const Scalar& scalar);
    [[nodiscard]] std::string code_of(const Step& step) const;

    std::vector<Array> arrays_;
    std::vector<Scalar> scalars_;
    std::vector<Step> steps_;
    bool reads_dest_ = false;
};

}  // namespace yoke::kernels
