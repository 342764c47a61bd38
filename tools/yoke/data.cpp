#include "data.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace yoke::tool {
namespace {

/// Turns random bits into reals that are spread much as a standard normal's are: each is the sum of three uniform ones.
template <typename Real>
void shape_as_bell(std::span<std::byte> bytes) {
    for (std::size_t at = 0; at != bytes.size(); at += sizeof(Real)) {
        std::uint32_t bits = 0;
        std::memcpy(&bits, &bytes[at], sizeof bits);
        const auto uniform = [&](unsigned shift) {
            return static_cast<Real>(static_cast<std::int32_t>(bits << shift));
        };
        const Real value = (uniform(0) + uniform(11) + uniform(22)) / Real{0x1p31};
        std::memcpy(&bytes[at], &value, sizeof value);
    }
}

}  // namespace

void fill_randomly(std::span<std::byte> bytes) {
    // The standard engines take seconds for a gigabyte. This is the SplitMix64 mixer over a counter.
    static std::uint64_t counter = 0;
    auto generate = [state = counter]() mutable {
        std::uint64_t value = ++state * 0x9e3779b97f4a7c15U;
        value = (value ^ (value >> 30U)) * 0xbf58476d1ce4e5b9U;
        value = (value ^ (value >> 27U)) * 0x94d049bb133111ebU;
        return value ^ (value >> 31U);
    };
    counter += bytes.size();
    for (; bytes.size() >= sizeof counter; bytes = bytes.subspan(sizeof counter)) {
        const std::uint64_t value = generate();
        std::memcpy(bytes.data(), &value, sizeof value);
    }
    for (std::byte& byte : bytes) byte = static_cast<std::byte>(generate());
}

Array random_array(DType dtype, const Shape& shape) {
    Array array{dtype, shape};
    const std::span<std::byte> bytes = array.buffer().host();
    fill_randomly(bytes);
    if (dtype.kind == DType::Kind::boolean) {
        for (std::byte& byte : bytes) byte &= std::byte{1};
    } else if (dtype.kind == DType::Kind::real || dtype.kind == DType::Kind::complex) {
        const std::size_t size = dtype.size / (dtype.kind == DType::Kind::complex ? 2 : 1);
        if (size == sizeof(float)) {
            shape_as_bell<float>(bytes);
        } else if (size == sizeof(double)) {
            shape_as_bell<double>(bytes);
        } else {
            // With the exponent's top bit clear, a value is finite.
            for (std::size_t top = size - 1; top < bytes.size(); top += size) bytes[top] &= std::byte{0xbf};
        }
    }
    return array;
}

void poison(const CommandQueue& queue, const Array& array) {
    const std::vector element(array.dtype().size, std::byte{0xff});
    const std::vector<std::int64_t> zeros(array.rank());
    array.set(queue, Array::borrow(element.data(), array.dtype(), array.shape(), Strides{zeros}));
}

bool is_transpose(const Array& src, const Array& dest) {
    constexpr std::size_t block = 64;
    const auto rows = static_cast<std::size_t>(src.shape()[0]);
    const auto cols = static_cast<std::size_t>(src.shape()[1]);
    const std::size_t size = src.dtype().size;
    const std::byte* from = src.buffer().host().data();
    const std::byte* to = dest.buffer().host().data();
    std::byte difference{};
    // In bands, as the plain double loop would miss the cache on every element.
    for (std::size_t top = 0; top < rows; top += block) {
        for (std::size_t col = 0; col < cols; ++col) {
            for (std::size_t row = top; row < std::min(top + block, rows); ++row) {
                for (std::size_t i = 0; i < size; ++i) {
                    difference |= from[(row * cols + col) * size + i] ^ to[(col * rows + row) * size + i];
                }
            }
        }
    }
    return difference == std::byte{};
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return (values.at((values.size() - 1) / 2) + values.at(values.size() / 2)) / 2;
}

}  // namespace yoke::tool
