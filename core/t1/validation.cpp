#include "t1/validation.hpp"

#include "t1/number.hpp"

#include <cmath>

namespace yoke::t1 {
namespace {

using Method = Reference::Method;

/// The relative method passes any difference up to this, or a reference of 0 could never be met.
constexpr double negligible_difference = 1e-4;

const std::byte* first_byte(const Array& array) {
    return array.buffer().host().data() + static_cast<std::size_t>(array.offset()) * array.dtype().size;
}

bool matches(const Array& actual, const Array& expected, Method method, double threshold) {
    const DType type = expected.dtype();
    const std::byte* const actual_bytes = first_byte(actual);
    const std::byte* const expected_bytes = first_byte(expected);
    double total = 0;
    for (std::size_t offset = 0, end = expected.bytes(); offset < end; offset += type.size) {
        const double found = load_real(type, actual_bytes + offset);
        const double wanted = load_real(type, expected_bytes + offset);
        if (found == wanted) continue;
        const double difference = std::abs(found - wanted);
        if (!std::isfinite(difference)) return false;
        total += difference;
        const bool passes = method == Method::side_by_side_relative
                                ? difference <= negligible_difference || difference <= threshold * std::abs(wanted)
                                : (method == Method::side_by_side ? difference : total) <= threshold;
        if (!passes) return false;
    }
    return true;
}

}  // namespace

TuningOutput output_with_reference(const Array& array, const Array& expected, const Reference& reference) {
    const Method method = reference.method;
    const double threshold = reference.threshold;
    // The tuner's own comparison is used where it is the same, because it can say which element is wrong.
    if (array.dtype().kind != DType::Kind::real ||
        (method == Method::side_by_side && array.dtype() != dtype<Float16>)) {
        return {.array = array, .expected = expected, .tolerance = {.relative = 0, .absolute = threshold}};
    }
    return {.array = array,
            .accept = [=](const Array& actual) { return matches(actual, expected, method, threshold); }};
}

}  // namespace yoke::t1
