// The rows for element-wise statements and fills, with their default configurations.
#include "bench/rows.hpp"
#include "data.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <complex>

namespace yoke::tool {
namespace {

using Complex = std::complex<float>;

template <typename T>
const T* elements(const Array& on_host) {
    return reinterpret_cast<const T*>(on_host.buffer().host().data());
}

template <typename T>
Array random_on_device(Bench& bench, const Shape& shape) {
    return DeviceArray<T>::copy_of(bench.queue(), random_array(dtype<T>, shape));
}

/// The bytes of an array, counting once those that it repeats.
std::size_t distinct_bytes(const Array& array) {
    std::size_t bytes = array.dtype().size;
    for (std::size_t axis = 0; axis != array.rank(); ++axis) {
        if (array.strides()[axis] != 0) bytes *= static_cast<std::size_t>(array.shape()[axis]);
    }
    return bytes;
}

/// `dest = a * b + c`, where `b` and `c` have dest's type `T`.
template <typename T, typename A = T>
class MultiplyAdd {
public:
    MultiplyAdd(Bench& bench, std::string_view what, const Array& dest, const std::array<Array, 3>& operands)
        : bench_{bench}, name_{fmt::format("{} {}", dtype<T>.name(), what)}, dest_{dest}, operands_{operands} {
        poison(bench.queue(), dest);
        work().enqueue();
        require_right(is_right(), "a * b + c for " + name_);
    }

    [[nodiscard]] Work work() const {
        return bench_.on_yoke([this] { on(bench_.queue(), dest_) = operands_[0] * operands_[1] + operands_[2]; });
    }

    [[nodiscard]] Measurement beside_copy() const {
        std::size_t bytes = dest_.bytes();
        for (const Array& operand : operands_) bytes += distinct_bytes(operand);
        return bench_.compare_with_copy(name_, bytes, work());
    }

private:
    [[nodiscard]] bool is_right() const {
        const auto fetch = [&](const Array& array) { return array.broadcast_to(dest_.shape()).get(bench_.queue()); };
        const std::array on_host{fetch(operands_[0]), fetch(operands_[1]), fetch(operands_[2]), fetch(dest_)};
        const A* const a = elements<A>(on_host[0]);
        const T* const b = elements<T>(on_host[1]);
        const T* const c = elements<T>(on_host[2]);
        const T* const got = elements<T>(on_host[3]);
        for (std::int64_t i = 0, count = dest_.size(); i != count; ++i) {
            const auto expected = static_cast<T>(static_cast<T>(a[i]) * b[i] + c[i]);
            if constexpr (std::is_integral_v<T>) {
                if (got[i] != expected) return false;
            } else if (!(std::norm(got[i] - expected) <= 1e-11 * (1 + std::norm(expected)))) {
                return false;
            }
        }
        return true;
    }

    Bench& bench_;
    std::string name_;
    Array dest_;
    std::array<Array, 3> operands_;
};

using View = std::function<Array(const Array&)>;

Array whole(const Array& array) {
    return array;
}

/// The views are of four arrays of one shape.
template <typename T, typename A = T>
MultiplyAdd<T, A> multiply_add(Bench& bench, std::string_view what, const Shape& shape, const View& of_b = whole,
                               const View& of_others = whole) {
    return {bench,
            what,
            of_others(Array{bench.context(), dtype<T>, shape}),
            {of_others(random_on_device<A>(bench, shape)), of_b(random_on_device<T>(bench, shape)),
             of_others(random_on_device<T>(bench, shape))}};
}

[[gnu::noinline]] void plain_loop(const float* a, const float* b, const float* c, float* dest, std::size_t count) {
    for (std::size_t i = 0; i != count; ++i) dest[i] = a[i] * b[i] + c[i];
}

template <typename T>
Measurement measure_fill(Bench& bench, std::string_view what, const Shape& shape, const View& view = whole) {
    const Array dest = view(Array{bench.context(), dtype<T>, shape});
    const T value = *elements<T>(random_array(dtype<T>, {}));
    const Work work = bench.on_yoke([&] { yoke::fill(bench.queue(), dest, value); });
    const std::string name = fmt::format("fill {} {}", dtype<T>.name(), what);
    poison(bench.queue(), dest);
    work.enqueue();
    const Array got = dest.get(bench.queue());
    require_right(std::count(elements<T>(got), elements<T>(got) + got.size(), value) == got.size(), name);
    return bench.compare_with_copy(name, dest.bytes(), work);
}

/// The host's time for a statement, beside a launch with as many arrays.
Measurement measure_overhead(Bench& bench) {
    const MultiplyAdd small = multiply_add<float>(bench, "x 256", {256});
    const Array array = random_on_device<float>(bench, {256});
    const Kernel kernel =
        bench.context()
            .compile("KERNEL void idle(GLOBAL float* a, GLOBAL float* b, GLOBAL float* c, GLOBAL float* d) {}")
            .kernel("idle");
    const auto [seconds, launch_seconds] = time_in_turns(small.work(), bench.on_yoke([&] {
        bench.queue().launch(kernel, {{1}, {1}}, array, array, array, array);
    }));
    return {"float32 x 256", Measurement::Unit::microseconds, 1e6 * seconds, "an empty launch", 1e6 * launch_seconds};
}

}  // namespace

Measurements rows::fused(Bench& bench) {
    const std::size_t count = bench.scaled(gibibyte / sizeof(float));
    const std::string size = fmt::format("x {}", count);
    const MultiplyAdd statement = multiply_add<float>(bench, size, {count});
    Measurements results{statement.beside_copy()};
    results.front().target = bench.target(1.0);
    if (bench.device().kind != DeviceKind::cpu) return results;
    const auto floats = [&] { return HostArray<float>{random_array(dtype<float>, {count})}; };
    const std::array on_host{floats(), floats(), floats(), floats()};
    bench.add_beside_plain_loop(results, on_host.size() * count * sizeof(float), statement.work(), [&] {
        plain_loop(on_host[0].data(), on_host[1].data(), on_host[2].data(), on_host[3].data(), count);
    });
    return results;
}

Measurements rows::fill(Bench& bench) {
    const std::size_t count = bench.scaled(gibibyte / sizeof(float));
    Measurement result = measure_fill<float>(bench, fmt::format("x {}", count), {count});
    result.target = bench.target(1.0);
    return {result};
}

Measurements rows::fused_shapes(Bench& bench) {
    using Byte = std::uint8_t;
    const std::size_t bytes = bench.scaled(256 * mebibyte);
    const int side = bench.scaled_side(8192);
    const View but_first = [](const Array& array) { return array.view(Slice{1}); };
    const View but_last = [](const Array& array) { return array.view(Slice{0, -1}); };
    const View padded = [](const Array& array) { return array.view(all, Slice{0, -3}); };
    const View stepped = [](const Array& array) { return array.view(Slice{.step = 2}); };
    const View row = [](const Array& array) { return array.view(0); };
    const View column = [](const Array& array) { return array.view(all, Slice{0, 1}); };
    const View turned = [](const Array& array) { return array.permute({1, 0}); };
    return {multiply_add<Byte>(bench, "of odd length", {bytes + 1}).beside_copy(),
            multiply_add<std::int16_t>(bench, "of odd length", {bytes / 2 + 1}).beside_copy(),
            multiply_add<Complex>(bench, "of odd length", {bytes / 8 + 1}).beside_copy(),
            multiply_add<float, Byte>(bench, "with uint8", {bytes / 4}).beside_copy(),
            multiply_add<float>(bench, "at unequal offsets", {bytes / 4}, but_last, but_first).beside_copy(),
            multiply_add<Byte>(bench, "at unequal offsets", {bytes}, but_last, but_first).beside_copy(),
            multiply_add<float>(bench, "in padded rows", {side, side}, padded, padded).beside_copy(),
            multiply_add<Byte>(bench, "in rows of pitch 1001", {bytes / 1001, 1001}, padded, padded).beside_copy(),
            multiply_add<float>(bench, "in rows of 29, pitch 32", {bytes / 128, 32}, padded, padded).beside_copy(),
            multiply_add<float>(bench, "with a row", {side, side}, row).beside_copy(),
            multiply_add<float>(bench, "with a row of 3", {bytes / 12, 3}, row).beside_copy(),
            multiply_add<Byte>(bench, "with a row of 3", {bytes / 3, 3}, row).beside_copy(),
            multiply_add<float>(bench, "with a column", {side - 1, side + 1}, column).beside_copy(),
            multiply_add<float>(bench, "with a transposed view", {side, side}, turned).beside_copy(),
            multiply_add<float>(bench, "in steps of 2", {bytes / 4}, stepped, stepped).beside_copy(),
            measure_fill<Byte>(bench, "at an offset", {2 * bytes}, but_first),
            measure_fill<float>(bench, "in padded rows", {2 * side, side}, padded),
            measure_fill<std::array<std::uint32_t, 3>>(bench, "throughout", {bytes / 6}),
            measure_overhead(bench)};
}

}  // namespace yoke::tool
