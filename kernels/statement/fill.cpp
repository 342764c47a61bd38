#include <yoke/fill.hpp>

#include "base/rounding.hpp"
#include "expression/node.hpp"
#include "statement/statement.hpp"
#include "support/builtin_call.hpp"
#include "support/checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <numeric>

namespace yoke {
inline namespace v2 {

using kernels::Checks;

namespace {

using Bytes = std::span<const std::byte>;

constexpr std::string_view fill_name = "yoke.fill";
constexpr DType widest_word{DType::Kind::opaque, 16};

/// The bytes of one element of `dest_type`.
std::vector<std::byte> element_for(const Checks& checks, DType dest_type, DType type, const void* value) {
    const auto* const first = static_cast<const std::byte*>(value);
    if (type == dest_type) return {first, first + type.size};
    if (type.kind == DType::Kind::opaque || !kernels::is_plain_number(dest_type)) {
        checks.fail(fmt::format("dest is {}, but the value is {}", dest_type.name(), type.name()));
    }
    const auto number = kernels::Number::read(type, value);
    if (!number.fits(dest_type)) {
        checks.fail(
            fmt::format("the value {} does not fit dest's {}", number.to_string(), kernels::describe_range(dest_type)));
    }
    const kernels::Scalar scalar = number.as(dest_type);
    return {scalar.bytes.begin(), scalar.bytes.begin() + dest_type.size};
}

bool holds_words(const Array& array) {
    const std::size_t size = array.dtype().size;
    return std::has_single_bit(size) && size <= std::min(widest_word.size, array.buffer().alignment());
}

/// Only the size matters, so all dtypes of one size share a kernel.
Expression as_word(Bytes element) {
    kernels::Scalar word{element.size() == widest_word.size ? widest_word
                                                            : DType{DType::Kind::unsigned_integer, element.size()}};
    std::ranges::copy(element, word.bytes.begin());
    return detail::as_leaf(word);
}

void fill_words(const CommandQueue& queue, const Array& dest, Bytes element) {
    const Expression word = as_word(element);
    kernels::assign(queue, fill_name, dest.reinterpret(word.dtype()), word);
}

/// Some copies of an element on the device. They travel as kernel arguments, which never wait and can be recorded.
Buffer repeat_on_device(const CommandQueue& queue, Bytes element, std::size_t copies) {
    std::vector<std::byte> bytes;
    for (std::size_t i = 0; i != copies; ++i) bytes.insert(bytes.end(), element.begin(), element.end());
    const std::int64_t count = divide_up(std::ssize(bytes), widest_word.size);
    const Array words{queue.context(), widest_word, {count}};
    bytes.resize(words.bytes());
    for (std::size_t i = 0; i != words.bytes() / widest_word.size; ++i) {
        const Bytes word = Bytes{bytes}.subspan(i * widest_word.size, widest_word.size);
        fill_words(queue, words.view(i), word);
    }
    return words.buffer();
}

void fill_by_copying(const CommandQueue& queue, const Array& dest, Bytes element) {
    constexpr std::size_t largest_small_element = 64;
    const std::size_t size = element.size();
    if (!dest.contiguous() || size > largest_small_element) {
        const Array one{repeat_on_device(queue, element, 1), dest.dtype(), {}};
        return queue.copy(one.broadcast_to(dest.shape()), dest);
    }
    // A few small elements together are whole words, which copy faster.
    const std::size_t period = std::lcm(size, widest_word.size);
    const Buffer pattern = repeat_on_device(queue, element, period / size);
    const auto copy_rows = [&](std::size_t start, std::size_t rows, std::size_t width) {
        const Placement placement{.offset = dest.offset() * std::ssize(element) + static_cast<std::int64_t>(start)};
        queue.copy(Array{pattern, dtype<std::byte>, {width}}.broadcast_to({rows, width}),
                   Array{dest.buffer(), dtype<std::byte>, {rows, width}, placement});
    };
    const std::size_t rest = dest.bytes() % period;
    copy_rows(0, dest.bytes() / period, period);
    if (rest != 0) copy_rows(dest.bytes() - rest, 1, rest);
}

void fill_with(const CommandQueue& queue, const Array& dest, Bytes element) {
    Checks{"fill", queue.context()}.writable("dest", dest);
    if (dest.size() == 0) return;
    if (!holds_words(dest)) return fill_by_copying(queue, dest, element);
    fill_words(queue, dest, element);
}

}  // namespace

void detail::fill(const CommandQueue& queue, const Array& dest, DType type, const void* value) {
    fill_with(queue, dest, element_for({"fill", queue.context()}, dest.dtype(), type, value));
}

void Fill::keep(DType type, const void* value) {
    element_ = element_for({"fill", queue().context()}, slot("dest").dtype(), type, value);
}

TuningProblem Fill::tuning_problem() const {
    const Array dest = array("dest");
    const auto work = [dest, element = element_](CommandQueue& timed) { fill_with(timed, dest, element); };
    TuningProblem problem = kernels::problem_without_choice(fill_name, work);
    if (dest.size() != 0 && holds_words(dest)) {
        const Expression word = as_word(element_);
        problem = kernels::assignment_problem(queue(), fill_name, dest.reinterpret(word.dtype()), word);
    }
    const Array bits = kernels::as_bits(dest);
    const Array expected{bits.dtype(), {}};
    std::ranges::copy(element_, expected.buffer().host().begin());
    problem.outputs = {{bits, expected.broadcast_to(dest.shape())}};
    return problem;
}

void Fill::enqueue() {
    fill_with(queue(), array("dest"), element_);
}

}  // namespace v2
}  // namespace yoke
