// What only moves elements: copies and transposes.
#include "selftest/parts.hpp"

#include <complex>

namespace yoke::tool::selftest {
namespace {

/// One dtype of each size.
constexpr std::array element_types{dtype<std::uint8_t>, dtype<std::int16_t>, dtype<float>, dtype<std::complex<float>>,
                                   dtype<std::complex<double>>};

std::vector<std::byte> bytes_of(const Array& dense) {
    const std::span<const std::byte> bytes = dense.buffer().host();
    return {bytes.begin(), bytes.end()};
}

/// Gives a view of one matrix the elements of a view of another, or zeros. Both are on the host.
void assign_on_host(const Array* src, const Array& dest) {
    const std::size_t size = dest.dtype().size;
    const auto element = [size](const Array& array, std::int64_t row, std::int64_t col) {
        const std::int64_t at = array.offset() + row * array.strides()[0] + col * array.strides()[1];
        return array.buffer().host().data() + static_cast<std::size_t>(at) * size;
    };
    for (std::int64_t row = 0; row != dest.shape()[0]; ++row) {
        for (std::int64_t col = 0; col != dest.shape()[1]; ++col) {
            std::byte* const target = element(dest, row, col);
            src != nullptr ? std::copy_n(element(*src, row, col), size, target)
                           : std::fill_n(target, size, std::byte{});
        }
    }
}

Array on_device(const Trial& trial, const Array& host) {
    Array array{trial.context(), host.dtype(), host.shape()};
    array.set(trial.queue(), host);
    return array;
}

using View = Array (*)(const Array&);

/// Copies within the device, to it and from it, and zeroes. All round the view must stay as it was.
void check_copy(const Trial& trial, DType type, View from, View to) {
    const CommandQueue& queue = trial.queue();
    const Array src = random_array(type, {132, 132});
    const Array before = random_array(type, src.shape());
    const Array expected = on_device(trial, before).get(queue);
    require_equal(bytes_of(expected), bytes_of(before));
    const Array viewed = from(src);
    assign_on_host(&viewed, to(expected));
    const Array src_on_device = on_device(trial, src);
    for (const Array& source : {src_on_device, src}) {
        const Array dest = on_device(trial, before);
        to(dest).set(queue, from(source));
        require_equal(bytes_of(dest.get(queue)), bytes_of(expected));
    }
    const Array dest = on_device(trial, before);
    from(src_on_device).get(queue, to(before));
    require_equal(bytes_of(before), bytes_of(expected));
    to(dest).zero(queue);
    assign_on_host(nullptr, to(expected));
    require_equal(bytes_of(dest.get(queue)), bytes_of(expected));
}

void check_transpose(const Trial& trial, DType type, const Shape& shape) {
    const Array input = random_array(type, shape);
    const Array src = on_device(trial, input);
    const bool in_place = shape[0] == shape[1];
    const Array dest = in_place ? src : Array{trial.context(), type, {shape[1], shape[0]}};
    if (!in_place) poison(trial.queue(), dest);
    transpose(trial.queue(), src, dest);
    require(is_transpose(input, dest.get(trial.queue())), "the result is wrong");
}

}  // namespace

void check_copies(Trial& trial) {
    const View whole = [](const Array& array) { return array; };
    const View turned = [](const Array& array) { return array.permute({1, 0}); };
    const View box = [](const Array& array) { return array.view(Slice{3, 69}, Slice{5, 71}); };
    const View stepped = [](const Array& array) { return array.view(Slice{.step = -2}, Slice{.step = 2}); };
    for (const DType type : element_types) {
        trial.check("a whole copy of " + type.name(), [&] { check_copy(trial, type, whole, whole); });
        trial.check("a transposed copy of " + type.name(), [&] { check_copy(trial, type, turned, whole); });
        trial.check("a stepped copy of " + type.name(), [&] { check_copy(trial, type, stepped, box); });
    }
    trial.check("a copy through pinned memory, in several chunks", [&] {
        const Array values = random_array(dtype<std::uint8_t>, {(40 << 20) + 13});
        const Array pinned{trial.context(), values.dtype(), values.shape(), {.memory = Memory::pinned}};
        on_device(trial, values).get(trial.queue(), pinned);
        require(std::ranges::equal(on_device(trial, pinned).get(trial.queue()).buffer().host(), values.buffer().host()),
                "the result is wrong");
    });
}

void check_transposes(Trial& trial) {
    for (const DType type : element_types) {
        // Aligned, odd, thin both ways, and square, which goes in place.
        for (const Shape& shape : {Shape{288, 1056}, {131, 1031}, {3, 4001}, {4001, 3}, {160, 160}})
            trial.check(fmt::format("{} {}", type.name(), shape.to_string()),
                        [&] { check_transpose(trial, type, shape); });
    }
}

}  // namespace yoke::tool::selftest
