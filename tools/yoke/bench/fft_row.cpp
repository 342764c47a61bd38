// The row for the FFT, beside the same library called directly.
#include "bench/rows.hpp"
#include "data.hpp"

#include <yoke/fft.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <complex>
#include <numbers>

namespace yoke::tool {
namespace {

using Complex = std::complex<float>;

constexpr int length = 4096;

/// Compares a few bins of every row, and other ones in each, with the definition's sum.
bool is_spectrum(const HostArray<Complex>& signal, const HostArray<Complex>& spectrum) {
    const std::vector<Complex> in = signal.to_vector();
    const std::vector<Complex> out = spectrum.to_vector();
    std::vector<std::complex<double>> roots(length);
    for (std::size_t k = 0; k < length; ++k) {
        roots[k] = std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(k) / length);
    }
    for (std::size_t row = 0; row < in.size() / length; ++row) {
        for (std::size_t k = row % (length / 4); k < length; k += length / 4) {
            std::complex<double> sum;
            double power = 0;
            for (std::size_t i = 0; i < length; ++i) {
                const std::complex<double> value = in[row * length + i];
                sum += value * roots[i * k % length];
                power += std::norm(value);
            }
            const bool close = std::abs(sum - std::complex<double>{out[row * length + k]}) <= 1e-4 * std::sqrt(power);
            if (!close) return false;
        }
    }
    return true;
}

}  // namespace

Measurements rows::fft(Bench& bench) {
    const auto batch = static_cast<int>(bench.scaled(4096));
    const std::string name = fmt::format("complex64, {} batches of {}", batch, length);
    const HostArray<Complex> signal{random_array(dtype<Complex>, {batch, length})};
    const auto src = DeviceArray<Complex>::copy_of(bench.queue(), signal);
    const DeviceArray<Complex> dest{bench.context(), src.shape()};
    const Work work = bench.on_yoke([&] { yoke::fft(bench.queue(), src, dest); });
    poison(bench.queue(), dest);
    work.enqueue();
    const HostArray<Complex> spectrum = dest.get(bench.queue());
    require_right(is_spectrum(signal, spectrum), "the FFT");

    BareDriver& bare = bench.own_driver();
    const BareMemory bare_src = bare.allocate(src.bytes());
    const BareMemory bare_dest = bare.allocate(src.bytes());
    const Work baseline{bare.plan_fft(bare_src, bare_dest, length, batch), [&] { bare.finish(); }};
    bare.upload(signal.buffer().host().data(), bare_src, src.bytes());
    bare.zero(bare_dest, src.bytes());
    baseline.enqueue();
    std::ranges::fill(spectrum.buffer().host(), std::byte{});
    bare.download(bare_dest, spectrum.buffer().host().data(), src.bytes());
    bare.finish();
    require_right(is_spectrum(signal, spectrum), "the baseline's FFT");

    Measurement result = bench.compare_rates(name, 2 * src.bytes(), work, "", baseline);
    result.baseline_name = bench.device().capabilities.native_language == Language::cuda ? "cuFFT" : "VkFFT";
    result.target = bench.target_on_any_backend(0.98);
    return {result};
}

}  // namespace yoke::tool
