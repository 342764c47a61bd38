#include "support/checks.hpp"

#include "array/aliasing.hpp"
#include "base/access.hpp"
#include "layout/layout.hpp"

#include <yoke/error.hpp>

#include <fmt/core.h>

namespace yoke::kernels {

void Checks::readable(std::string_view slot, const Array& array) const {
    if (array.memory() == Memory::host || array.memory() == Memory::pinned) {
        fail(fmt::format("{} must be in the device's memory, but is in host memory", slot));
    }
    if (array.buffer().context() != context_) fail(fmt::format("{} belongs to another context than the queue", slot));
}

void Checks::writable(std::string_view slot, const Array& array) const {
    readable(slot, array);
    if (const std::optional<std::size_t> axis = detail::repeating_axis(detail::Access::layout(array)))
        fail(fmt::format("{} repeats its elements along axis {}, so it cannot be written", slot, *axis));
}

void Checks::has_rank(std::string_view slot, const Shape& shape, std::size_t rank) const {
    if (shape.rank() != rank) {
        fail(fmt::format("{} must have {} axes, but has the shape {}", slot, rank, shape.to_string()));
    }
}

void Checks::matches(std::string_view slot, const Array& array, DType dtype, const Shape& shape) const {
    if (array.dtype() != dtype || array.shape() != shape) {
        fail(fmt::format("{} must be {} of shape {}, but is {} of shape {}", slot, dtype.name(), shape.to_string(),
                         array.dtype().name(), array.shape().to_string()));
    }
}

void Checks::holds_indices(std::string_view slot, const Array& array, std::int64_t greatest) const {
    writable(slot, array);
    const DType type = array.dtype();
    const bool is_signed = type.kind == DType::Kind::signed_integer;
    if ((!is_signed && type.kind != DType::Kind::unsigned_integer) || (type.size != 4 && type.size != 8))
        fail(fmt::format("{} must hold integers of 32 or 64 bits, but is {}", slot, type.name()));
    if (type.size == 4 && greatest > (is_signed ? std::int64_t{INT32_MAX} : UINT32_MAX))
        fail(fmt::format("{} is {}, which cannot hold {}", slot, type.name(), greatest));
}

void Checks::apart(std::string_view slot, const Array& array, std::string_view other_slot, const Array& other) const {
    if (detail::may_overlap(array, other)) fail(fmt::format("{} and {} overlap", slot, other_slot));
}

void Checks::is_real(std::string_view slot, DType dtype) const {
    if (dtype.kind == DType::Kind::complex) fail(fmt::format("{} is {}, which has no order", slot, dtype.name()));
}

void Checks::computable(std::string_view slot, DType dtype) const {
    const std::size_t parts = dtype.kind == DType::Kind::complex ? 2 : 1;
    const std::size_t part = dtype.size / parts;
    const bool floating = dtype.kind == DType::Kind::real || dtype.kind == DType::Kind::complex;
    if (dtype.kind == DType::Kind::opaque || part > 8 || (floating && part < 2 * parts)) {
        fail(
            fmt::format("{} must hold booleans, integers of up to 64 bits, or reals or complexes of up to double "
                        "precision, but is {}",
                        slot, dtype.name()));
    }
    if (const DeviceInfo& device = context_.device().info(); floating && part == 8 && !device.capabilities.float64) {
        throw Unsupported{
            fmt::format("{}: {} is {}, but {} has no double precision", operation_, slot, dtype.name(), device.name)};
    }
}

void Checks::can_loop(std::string_view over, std::int64_t rounds) const {
    if (const DeviceInfo& device = context_.device().info(); rounds > device.limits.loop_rounds) {
        throw Unsupported{fmt::format("{}: {} would need more than the {} rounds of loops that {} allows", operation_,
                                      over, device.limits.loop_rounds, device.name)};
    }
}

void Checks::fail(std::string_view message) const {
    throw InvalidArgument{fmt::format("{}: {}", operation_, message)};
}

}  // namespace yoke::kernels
