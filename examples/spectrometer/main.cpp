// The spectrometer's command line, and its benchmark.
#include "spectrometer.hpp"

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <algorithm>
#include <chrono>
#include <filesystem>

namespace {

constexpr int width = Spectrometer::width;
constexpr int taps = Spectrometer::taps;

void run(const std::string& samples_path, const std::string& power_path) {
    if (std::error_code absent; std::filesystem::equivalent(samples_path, power_path, absent))
        throw yoke::InvalidArgument{"the power would overwrite the samples"};
    const auto samples = yoke::load_npy<std::int8_t>(samples_path);
    const std::int64_t frames = samples.size() / width;
    if (samples.rank() != 1 || frames < taps) {
        throw yoke::InvalidArgument{fmt::format("{} has the shape {}, but must be one stream of at least {} samples",
                                                samples_path, samples.shape().to_string(), taps * width)};
    }
    const yoke::CommandQueue queue{yoke::Context{yoke::default_device()}};
    const Spectrometer spectrometer{queue, frames - (taps - 1)};
    spectrometer.add_stream(samples.view(yoke::Slice{0, frames * width}).reshape({frames, width}));
    yoke::save_npy(power_path, spectrometer.power().get(queue));
    fmt::print("Summed {} spectra. The last {} samples fill no frame.\n", frames - (taps - 1), samples.size() % width);
}

/// The median time of each work. They take turns, so that drift affects all.
std::vector<double> seconds_of(const yoke::CommandQueue& queue, const std::vector<std::function<void()>>& works) {
    constexpr std::size_t rounds = 9;
    std::vector<std::vector<double>> times(works.size());
    for (std::size_t turn = 0; turn != rounds * works.size(); ++turn) {
        const auto start = std::chrono::steady_clock::now();
        works[turn % works.size()]();
        queue.finish();
        times[turn % works.size()].push_back(
            std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count());
    }
    std::vector<double> medians;
    for (std::vector<double>& each : times) {
        std::ranges::sort(each);
        medians.push_back(each[rounds / 2]);
    }
    return medians;
}

void bench() {
    constexpr std::int64_t chunks = 32;
    constexpr std::int64_t spectra = chunks * Spectrometer::most_spectra_in_chunk;
    const yoke::Context context{yoke::default_device()};
    const yoke::CommandQueue queue{context};
    const Spectrometer spectrometer{queue, spectra};

    const yoke::DeviceArray<std::int8_t> whole{context, {spectra + taps - 1, width}};
    yoke::RandomStream{context, 2}.integers(queue, whole, -100, 100);
    const yoke::HostArray<std::int8_t> stream{context, whole.shape()};
    queue.copy(whole, stream);
    const auto chunk = eval(queue, whole.view(yoke::Slice{0, spectrometer.chunk_shape()[0]}));

    const auto on_device = [&] {
        for (int count = 0; count != chunks; ++count) spectrometer.add_chunk(chunk);
    };
    const std::vector<double> seconds =
        seconds_of(queue, {on_device, [&] { spectrometer.add_stream(stream); }, [&] { queue.copy(stream, whole); }});
    const double gigasamples = 1e-9 * spectra * width;
    fmt::print("{} on {}\n", context.device().info().name, context.device().info().backend);
    fmt::print("on the device: {:.0f} us a chunk, {:.1f} Gsample/s\n", 1e6 * seconds[0] / chunks,
               gigasamples / seconds[0]);
    fmt::print("streamed: {:.1f} Gsample/s, {:.1f}% of a pinned upload\n", gigasamples / seconds[1],
               100 * seconds[2] / seconds[1]);
}

}  // namespace

int main(int argc, char** argv) try {
    std::string samples;
    std::string power;
    bool timing = false;
    CLI::App app{"Sums the power in each of 1025 channels, with a polyphase filter bank of 8 taps.", "spectrometer"};
    CLI::Option* const input = app.add_option("SAMPLES", samples, "A .npy file of int8, with one axis");
    input->needs(app.add_option("POWER", power, "Where to save the power, as float32"));
    app.add_flag("--bench", timing, "Times it on random samples, on the device and streamed")->excludes(input);
    app.require_option(1, 2);
    CLI11_PARSE(app, argc, argv);
    timing ? bench() : run(samples, power);
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "spectrometer: {}\n", error.what());
    return 1;
}
