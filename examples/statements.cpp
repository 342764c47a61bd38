// A correlator and a beamformer for a small array of antennas, with no kernel of its own.
#include <yoke/yoke.hpp>

#include <complex>
#include <cstdint>
#include <cstdio>

int main() {
    using Complex = std::complex<float>;
    constexpr int antennas = 8;
    constexpr int samples = 4096;
    constexpr int beams = 16;
    constexpr int source_beam = 5;
    constexpr Complex turn{0, 6.2831853F};

    yoke::Context context{yoke::default_device()};
    yoke::CommandQueue queue{context};

    // A tone that reaches each antenna a little later than the one before.
    const yoke::Expression antenna = expand_dims(yoke::arange<float>(antennas), 1);
    const auto voltages = eval(queue, exp(turn * (yoke::arange<float>(samples) / 64 + antenna * source_beam / beams)));

    // Each antenna against each, averaged over time.
    const auto visibilities =
        yoke::eval<Complex>(queue, mean(voltages.view(yoke::all, yoke::new_axis) * conj(voltages), -1));

    // The delays of each beam, and the beam with the most power.
    const auto weights =
        eval(queue, exp(-turn * antenna * expand_dims(expand_dims(yoke::linspace<float>(0, 1, beams, false), 1), 1)));
    const yoke::Expression brightest = argmax(sum(norm(sum(weights * voltages, 1)), 1));
    const yoke::DeviceArray<std::int64_t> found{context, {}};
    for (const yoke::StatementKernel& kernel : yoke::on(queue, found).explain(brightest))
        std::printf("%s %s\n", kernel.name.c_str(), kernel.summary.c_str());
    yoke::on(queue, found) = brightest;

    const Complex expected = std::exp(turn * float{source_beam} / float{beams});
    return found.get(queue)() == source_beam && std::abs(visibilities.get(queue)(3, 2) - expected) < 1e-4F ? 0 : 1;
}
