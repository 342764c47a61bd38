// Compares a transform on the device with one in double precision on the host.
#pragma once

#include "conformance/random_views.hpp"

#include <yoke/fft.hpp>

#include <cmath>
#include <complex>
#include <cstring>
#include <numbers>

namespace test {

using Values = std::vector<std::complex<double>>;

/// The definition's sum, over the interleaved parts that the smallest factor of the length gives.
inline Values dft(const Values& values, double sign) {
    const std::size_t length = values.size();
    if (length == 1) return values;
    std::size_t factor = 2;
    while (length % factor != 0) ++factor;
    Values roots(length);
    for (std::size_t k = 0; k < length; ++k) {
        roots[k] = std::polar(1.0, sign * 2 * std::numbers::pi * static_cast<double>(k) / static_cast<double>(length));
    }
    Values result(length);
    Values part(length / factor);
    for (std::size_t first = 0; first < factor; ++first) {
        for (std::size_t i = 0; i < part.size(); ++i) part[i] = values[first + i * factor];
        const Values bins = dft(part, sign);
        for (std::size_t k = 0; k < length; ++k) result[k] += bins[k % bins.size()] * roots[first * k % length];
    }
    return result;
}

/// Along each of the last `axes` of row-major values.
inline Values dft(Values values, const Extents& shape, int axes, double sign) {
    std::size_t stride = 1;
    for (const std::int64_t extent : Extents{shape.rbegin(), shape.rbegin() + axes}) {
        Values line(static_cast<std::size_t>(extent));
        for (std::size_t index = 0; index < values.size() / line.size(); ++index) {
            const std::size_t start = index / stride * stride * line.size() + index % stride;
            for (std::size_t i = 0; i < line.size(); ++i) line[i] = values[start + i * stride];
            line = dft(line, sign);
            for (std::size_t i = 0; i < line.size(); ++i) values[start + i * stride] = line[i];
        }
        stride *= line.size();
    }
    return values;
}

/// Some values in a view on the device, with random bytes all round.
class FftArray {
public:
    enum class Layout : std::uint8_t { dense, padded, any };

    FftArray(const yoke::CommandQueue& queue, Random& random, yoke::DType dtype, const Extents& shape, Layout layout)
        : queue_{queue}, dtype_{dtype}, recipe_{random, shape, layout != Layout::any}, places_{recipe_.places()} {
        const bool dense = layout == Layout::dense;
        if (dense) std::iota(places_.begin(), places_.end(), 0);
        bytes_.resize((dense ? places_.size() : static_cast<std::size_t>(recipe_.span())) * dtype.size);
        random.fill(bytes_);
        const yoke::Buffer buffer{queue.context(), bytes_.size()};
        view_ = dense ? yoke::Array{buffer, dtype, yoke::Shape{shape}} : recipe_.apply(buffer, dtype, 0);
        upload();
    }

    [[nodiscard]] const yoke::Array& view() const { return view_; }

    void set(const Values& values) {
        for (std::size_t i = 0; i < values.size(); ++i) {
            const std::complex<float> single{values[i]};
            std::memcpy(&bytes_[place(i)], is_single() ? static_cast<const void*>(&single) : &values[i], dtype_.size);
        }
        upload();
    }

    [[nodiscard]] bool unchanged() const { return download() == bytes_; }

    /// The largest error, over the root mean square of `expected`. Infinite for a NaN, or a change outside the view.
    [[nodiscard]] double error(const Values& expected) const {
        std::vector<std::byte> now = download();
        double worst = 0;
        double power = 0;
        for (std::size_t i = 0; i < expected.size(); ++i) {
            std::complex<float> single;
            std::complex<double> value;
            std::memcpy(is_single() ? static_cast<void*>(&single) : &value, &now[place(i)], dtype_.size);
            std::memcpy(&now[place(i)], &bytes_[place(i)], dtype_.size);
            const double difference = std::abs((is_single() ? std::complex<double>{single} : value) - expected[i]);
            worst = std::isnan(difference) ? INFINITY : std::max(worst, difference);
            power += std::norm(expected[i]);
        }
        return now == bytes_ ? worst / std::sqrt(power / static_cast<double>(expected.size())) : INFINITY;
    }

    [[nodiscard]] bool is_single() const {
        return dtype_ == yoke::dtype<float> || dtype_ == yoke::dtype<std::complex<float>>;
    }

private:
    [[nodiscard]] std::size_t place(std::size_t i) const { return static_cast<std::size_t>(places_[i]) * dtype_.size; }
    void upload() const { queue_.write(bytes_, view_.buffer(), {.width = bytes_.size()}); }

    [[nodiscard]] std::vector<std::byte> download() const {
        std::vector<std::byte> now(bytes_.size());
        queue_.read(view_.buffer(), now, {.width = now.size()});
        return now;
    }

    yoke::CommandQueue queue_;
    yoke::DType dtype_;
    ViewRecipe recipe_;
    Extents places_;
    std::vector<std::byte> bytes_;
    yoke::Array view_{yoke::dtype<float>, {}};
};

/// A random signal and its spectrum.
struct FftPair {
    FftPair(Random& random, bool real, const Extents& shape, int axes) : spectrum_shape{shape} {
        const auto count = static_cast<std::size_t>(std::reduce(shape.begin(), shape.end(), 1L, std::multiplies{}));
        const std::vector parts = random.values<float>(2 * count);
        for (std::size_t i = 0; i < count; ++i) signal.emplace_back(parts[2 * i], real ? 0 : parts[2 * i + 1]);
        if (real) spectrum_shape.back() = shape.back() / 2 + 1;
        const Values whole = dft(signal, shape, axes, -1);
        const auto scale = static_cast<double>(std::reduce(shape.end() - axes, shape.end(), 1L, std::multiplies{}));
        for (std::size_t i = 0; i < count; ++i) {
            if (static_cast<std::int64_t>(i) % shape.back() < spectrum_shape.back()) spectrum.push_back(whole[i]);
            inverse.push_back(signal[i] * scale);
        }
    }

    Extents spectrum_shape;
    Values signal;
    Values spectrum;
    Values inverse;  ///< The unscaled inverse of the spectrum.
};

/// `FftArray::error` for a transform of a signal of this type and shape, over the error that its precision allows.
/// Infinite if the source changes.
inline double fft_error(const yoke::CommandQueue& queue, Random& random, yoke::DType type, const Extents& shape,
                        const yoke::FftOptions& options, FftArray::Layout layout) {
    const bool real = type.kind == yoke::DType::Kind::real;
    const FftPair pair{random, real, shape, options.axes};
    FftArray signal{queue, random, type, shape, layout};
    FftArray spectrum{
        queue, random, {yoke::DType::Kind::complex, type.size * (real ? 2 : 1)}, pair.spectrum_shape, layout};
    FftArray& src = options.inverse ? spectrum : signal;
    const FftArray& dest = options.inverse ? signal : spectrum;
    src.set(options.inverse ? pair.spectrum : pair.signal);
    yoke::fft(queue, src.view(), dest.view(), options);
    const double allowed = signal.is_single() ? 5e-5 : 1e-12;
    return src.unchanged() ? dest.error(options.inverse ? pair.inverse : pair.spectrum) / allowed : INFINITY;
}

}  // namespace test
