// A polyphase filter bank that sums the power in each channel. docs/tutorial.md builds it step by step.
#pragma once

#include <yoke/yoke.hpp>

#include <complex>

class Spectrometer {
public:
    static constexpr int width = 2048;  ///< The samples in a frame.
    static constexpr int taps = 8;      ///< The frames that go into one spectrum.
    static constexpr int channels = width / 2 + 1;
    static constexpr std::int64_t most_spectra_in_chunk = 16384;

    /// Tunes the filter, unless a winner is stored. Its chunks are no larger than so many spectra need.
    Spectrometer(const yoke::CommandQueue& queue, std::int64_t spectra);

    /// Adds every spectrum of the frames, which are the rows. If they are pinned, it only enqueues.
    void add_stream(const yoke::Array& frames) const;

    /// Adds the spectra of a whole chunk that is on the device already.
    void add_chunk(const yoke::Array& chunk) const { step_.replay(queue_, {{ring_[0], chunk}}); }

    [[nodiscard]] const yoke::Shape& chunk_shape() const { return ring_[0].shape(); }
    [[nodiscard]] const yoke::DeviceArray<float>& power() const { return power_; }

private:
    void enqueue(const yoke::Array& chunk, std::int64_t spectra) const;
    [[nodiscard]] yoke::Recording record_step() const;

    yoke::CommandQueue queue_;
    yoke::CommandQueue uploads_;
    std::int64_t spectra_in_chunk_;
    yoke::TunedKernel filter_;
    yoke::DeviceArray<float> weights_;
    std::array<yoke::DeviceArray<std::int8_t>, 2> ring_;
    yoke::DeviceArray<float> filtered_;
    yoke::DeviceArray<std::complex<float>> spectra_;
    yoke::DeviceArray<float> power_;
    yoke::Recording step_;
};
