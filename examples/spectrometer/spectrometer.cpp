#include "spectrometer.hpp"

#include "embedded/filter_kernel.hpp"

#include <numbers>

namespace {

constexpr int width = Spectrometer::width;
constexpr int taps = Spectrometer::taps;
constexpr int most_rows = 32;

yoke::TunedKernel make_filter(const yoke::Context& context) {
    yoke::SearchSpace space;
    space.add("BLOCK", {32, 128, 256});
    space.add("ROWS", {8, 16, most_rows});
    const yoke::CompileOptions compile{.defines = {{"WIDTH", width}, {"TAPS", taps}}};
    return {context, yoke::embedded::filter_kernel, "filter", space, {.compile = compile}};
}

/// A sinc under a Hann window.
yoke::DeviceArray<float> make_weights(const yoke::CommandQueue& queue) {
    const yoke::Expression angle =
        std::numbers::pi_v<float> * (yoke::arange<float>(taps * width) + 0.5F - taps * width / 2) / width;
    return yoke::eval<float>(queue, sin(angle) / angle * square(cos(angle / taps)));
}

/// It holds noise, as the tuner could not tell a wrong filter from a right one on zeros.
yoke::DeviceArray<std::int8_t> make_chunk(const yoke::CommandQueue& queue, std::int64_t spectra) {
    yoke::DeviceArray<std::int8_t> chunk{queue.context(), {spectra + taps - 1, width}};
    yoke::RandomStream{queue.context(), 1}.integers(queue, chunk, -100, 100);
    return chunk;
}

}  // namespace

Spectrometer::Spectrometer(const yoke::CommandQueue& queue, std::int64_t spectra)
    : queue_{queue},
      uploads_{queue.context(), {.name = "uploads"}},
      spectra_in_chunk_{std::min((spectra + most_rows - 1) / most_rows * most_rows, most_spectra_in_chunk)},
      filter_{make_filter(queue.context())},
      weights_{make_weights(queue)},
      ring_{make_chunk(queue, spectra_in_chunk_), make_chunk(queue, spectra_in_chunk_)},
      filtered_{queue.context(), {spectra_in_chunk_, width}},
      spectra_{queue.context(), {spectra_in_chunk_, channels}},
      power_{queue.context(), {channels}},
      step_{record_step()} {
    power_.zero(queue_);
}

void Spectrometer::add_stream(const yoke::Array& frames) const {
    const std::int64_t total = frames.shape()[0] - (taps - 1);
    // When the work on each place of the ring ends.
    std::array vacated{queue_.marker(), queue_.marker()};
    for (std::int64_t first = 0; first < total; first += spectra_in_chunk_) {
        const std::int64_t count = std::min(spectra_in_chunk_, total - first);
        const auto turn = static_cast<std::size_t>(first / spectra_in_chunk_ % 2);
        const yoke::Array& place = ring_.at(turn);
        uploads_.wait_for(vacated.at(turn));
        uploads_.copy(frames.view(yoke::Slice{first, first + count + taps - 1}),
                      place.view(yoke::Slice{0, count + taps - 1}));
        queue_.wait_for(uploads_.marker());
        count == spectra_in_chunk_ ? add_chunk(place) : enqueue(place, count);
        vacated.at(turn) = queue_.marker();
    }
}

/// A short chunk is transformed whole, so that it needs no other kernel or plan. Only its first spectra count.
void Spectrometer::enqueue(const yoke::Array& chunk, std::int64_t spectra) const {
    const auto grid = [&](const yoke::Config& config) {
        return yoke::cover({width, spectra_in_chunk_ / config.get<int>("ROWS")}, {config.get<int>("BLOCK"), 1});
    };
    filter_.launch(queue_, grid, filtered_, chunk, weights_);
    yoke::fft(queue_, filtered_, spectra_);
    yoke::on(queue_, power_) += sum(norm(spectra_.view(yoke::Slice{0, spectra})), {0});
}

yoke::Recording Spectrometer::record_step() const {
    const auto step = [&] { enqueue(ring_[0], spectra_in_chunk_); };
    // A kernel cannot be tuned inside a recording.
    step();
    return {queue_, step};
}
