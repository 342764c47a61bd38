#include "elementwise/formula.hpp"

#include "array/aliasing.hpp"
#include "array/traversal/types.hpp"
#include "elementwise/node.hpp"
#include "embedded/elementwise_math_kernel.hpp"

#include <yoke/error.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace yoke::kernels {
namespace {

using Node = detail::ExpressionNode;

// With these, the arguments stay within 127 parameters and 4 KiB.
constexpr std::size_t max_arrays = 32;
constexpr std::size_t max_scalars = 64;

void require_within(std::size_t count, std::size_t limit, const char* things) {
    if (count > limit) {
        throw InvalidArgument{fmt::format("element-wise: an expression has more than {} {}", limit, things)};
    }
}

/// NumPy's assignment drops leading axes of one element that the destination lacks.
Array in_shape(const Array& array, const Shape& shape) {
    if (array.shape() == shape) return array;
    return array.rank() > shape.rank() ? in_shape(array.view(0), shape) : array.broadcast_to(shape);
}

std::string cast_code(const std::string& value, DType from, DType to) {
    const bool complex = from.kind == DType::Kind::complex;
    const std::string real = complex ? value + ".x" : value;
    const std::string imag = complex ? value + ".y" : "0";
    if (to == dtype<bool>) return fmt::format("{} != 0 || {} != 0", real, imag);
    if (to.kind != DType::Kind::complex) return fmt::format("({}){}", detail::value_type(to), real);
    return fmt::format("make_{0}(({1}){2}, ({1}){3})", detail::value_type(to),
                       detail::value_type(detail::real_type(to)), real, imag);
}

}  // namespace

Formula::Formula(const Array& dest, const Expression& value) {
    constexpr std::size_t usual_arrays = 4;
    arrays_.reserve(usual_arrays);
    steps_.reserve(static_cast<std::size_t>(Node::of(value).terms));
    arrays_.push_back(dest);
    add_steps(value);
}

Formula::Formula(const Array& dest, const Scalar& value) : arrays_{dest} {
    steps_.push_back({Step::Kind::scalar, value.dtype, add_scalar(value)});
}

std::size_t Formula::add_steps(const Expression& expression) {
    const Node& node = Node::of(expression);
    if (const auto* const array = std::get_if<Array>(&node.content)) {
        steps_.push_back({Step::Kind::array, node.dtype, add_array(in_shape(*array, dest().shape()))});
    } else if (const auto* const scalar = std::get_if<Scalar>(&node.content)) {
        steps_.push_back({Step::Kind::scalar, node.dtype, add_scalar(*scalar)});
    } else if (const auto* const cast = std::get_if<Node::Cast>(&node.content)) {
        steps_.push_back({Step::Kind::cast, node.dtype, add_steps(cast->operand)});
    } else if (const auto& [op, left, right] = std::get<Node::Call>(node.content); right) {
        steps_.push_back({Step::Kind::binary, node.dtype, add_steps(left), add_steps(*right), op});
    } else {
        steps_.push_back({Step::Kind::unary, node.dtype, add_steps(left), 0, op});
    }
    return steps_.size() - 1;
}

std::size_t Formula::add_array(const Array& array) {
    const auto known = std::ranges::find_if(arrays_, [&](const Array& other) {
        return array.dtype() == other.dtype() && detail::same_elements(array, other);
    });
    const auto number = static_cast<std::size_t>(known - arrays_.begin());
    if (known == arrays_.end()) arrays_.push_back(array);
    if (number == 0) reads_dest_ = true;
    return number;
}

std::size_t Formula::add_scalar(const Scalar& scalar) {
    scalars_.push_back(scalar);
    // OpenCL has no parameters of type bool.
    if (scalar.dtype == dtype<bool>) scalars_.back().dtype = dtype<std::uint8_t>;
    return scalars_.size() - 1;
}

void Formula::require_within_limits() const {
    require_within(arrays_.size() - 1, max_arrays, "different arrays");
    require_within(scalars_.size(), max_scalars, "numbers");
}

DType Formula::most_precise() const noexcept {
    const auto precision = [](const Step& step) {
        return is_floating(step.dtype) ? detail::real_type(step.dtype).size : 0;
    };
    return std::ranges::max(steps_, {}, precision).dtype;
}

std::string Formula::signature() const {
    // The steps are in postfix order, so only an array needs its number.
    std::string text;
    text.reserve(4 * steps_.size());
    for (const Step& step : steps_) {
        const auto which = step.kind == Step::Kind::array ? step.first : static_cast<std::size_t>(step.op);
        for (const std::size_t part :
             {static_cast<std::size_t>(step.kind), which, static_cast<std::size_t>(step.dtype.kind), step.dtype.size}) {
            text += static_cast<char>('A' + part);
        }
    }
    return text;
}

std::string Formula::code_of(const Step& step) const {
    // Any byte but 0 is true, and counts as 1.
    if (step.kind == Step::Kind::array)
        return fmt::format("element{}{}", step.first, step.dtype == dtype<bool> ? " != 0" : "");
    if (step.kind == Step::Kind::scalar) return fmt::format("scalar{}", step.first);
    const DType operand_type = steps_[step.first].dtype;
    std::string operands = fmt::format("step{}", step.first);
    if (step.kind == Step::Kind::cast) return cast_code(operands, operand_type, step.dtype);
    if (step.kind == Step::Kind::binary) operands += fmt::format(", step{}", step.second);
    return fmt::format("{}_{}({})", name_of(step.op), operand_type.name(), operands);
}

detail::TraversalBody Formula::body() const {
    detail::TraversalBody body{.kernel_name = "elementwise",
                               .result = fmt::format("step{}", steps_.size() - 1),
                               .reads_dest = reads_dest_,
                               .functions = embedded::elementwise_math_kernel};
    for (const Scalar& scalar : scalars_) body.scalars.push_back(scalar.dtype);
    for (std::size_t i = 0; i != steps_.size(); ++i) {
        body.steps += fmt::format("const {} step{} = {}; ", detail::value_type(steps_[i].dtype), i, code_of(steps_[i]));
    }
    return body;
}

}  // namespace yoke::kernels
