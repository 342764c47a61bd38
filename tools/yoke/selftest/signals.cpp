// Signal processing: the FFT and the RFI flagger.
#include "rfi_reference.hpp"
#include "selftest/parts.hpp"

#include <complex>
#include <numbers>

namespace yoke::tool::selftest {
namespace {

using Complex = std::complex<float>;

/// One bin of the forward transform of a matrix's last axis, or of both, by the definition.
template <typename T>
std::complex<double> bin_of(const HostArray<T>& values, int axes, std::int64_t row, std::int64_t col) {
    const auto turns = [](std::int64_t product, std::int64_t length) {
        return static_cast<double>(product % length) / static_cast<double>(length);
    };
    const Shape& shape = values.shape();
    std::complex<double> sum;
    for (std::int64_t r = axes == 2 ? 0 : row; r != (axes == 2 ? shape[0] : row + 1); ++r) {
        for (std::int64_t c = 0; c != shape[1]; ++c) {
            const double phase = turns(c * col, shape[1]) + (axes == 2 ? turns(r * row, shape[0]) : 0);
            sum += std::complex<double>{values(r, c)} * std::polar(1.0, -2 * std::numbers::pi * phase);
        }
    }
    return sum;
}

/// There and back.
template <typename T>
void check_transform(Trial& trial, const Shape& shape, int axes) {
    trial.check(fmt::format("{} {} along {} axes", dtype<T>.name(), shape.to_string(), axes), [&] {
        const CommandQueue& queue = trial.queue();
        const HostArray<T> values = random_values<T>(shape);
        const std::int64_t bins = std::is_same_v<T, Complex> ? shape[1] : shape[1] / 2 + 1;
        const auto spectrum = trial.poisoned<Complex>({shape[0], bins});
        fft(queue, trial.upload(values), spectrum, {.axes = axes});
        const HostArray<Complex> got = spectrum.get(queue);
        const auto length = static_cast<float>(axes == 2 ? values.size() : shape[1]);
        for (std::int64_t i = 0; i < got.size(); i += 7) {
            const std::complex<double> error =
                std::complex<double>{got.data()[i]} - bin_of(values, axes, i / bins, i % bins);
            require(std::abs(error) <= 1e-3 * std::sqrt(length), "bin {} is off by {}", i, std::abs(error));
        }
        const auto signal = trial.poisoned<T>(shape);
        fft(queue, spectrum, signal, {.axes = axes, .inverse = true});
        const HostArray<T> back = signal.get(queue);
        for (std::int64_t i = 0; i != back.size(); ++i)
            require(std::abs(back.data()[i] / length - values.data()[i]) <= 1e-3, "element {} of the inverse is wrong",
                    i);
    });
}

void check_flags(const Trial& trial, const Shape& shape, const RfiOptions& options) {
    const HostArray<Complex> vis{shape};
    rfi_reference::simulate({vis.data(), static_cast<std::size_t>(vis.size())}, static_cast<std::size_t>(shape[1]), 7);
    const HostArray<std::uint8_t> flags = random_values<std::uint8_t>(shape);
    RfiStream{trial.context(), shape, options}.run(vis, flags);
    for (std::int64_t baseline = 0; baseline != shape[1]; ++baseline)
        require_equal(flags.view(all, baseline).to_vector(),
                      rfi_reference::flags(vis.view(all, baseline).to_vector(), {}, options));
}

}  // namespace

void check_fft(Trial& trial) {
    check_transform<Complex>(trial, {3, 1024}, 1);
    check_transform<Complex>(trial, {3, 101}, 1);
    check_transform<Complex>(trial, {24, 40}, 2);
    check_transform<float>(trial, {5, 360}, 1);
    check_transform<float>(trial, {5, 101}, 1);
}

void check_flagger(Trial& trial) {
    trial.check("301 channels", [&] { check_flags(trial, {301, 67}, {}); });
    trial.check("fewer channels than the window", [&] { check_flags(trial, {6, 1003}, {.sigmas = 2}); });
    trial.check("10240 channels", [&] { check_flags(trial, {10240, 5}, {}); });
    trial.check("a wide window", [&] { check_flags(trial, {301, 5}, {.width = 35}); });
}

}  // namespace yoke::tool::selftest
