// Random numbers that are the same on every device.
#pragma once

#include <yoke/api.hpp>
#include <yoke/array.hpp>
#include <yoke/device_array.hpp>
#include <yoke/queue.hpp>

#include <cstdint>

namespace yoke {
inline namespace v2 {

/// A handle to a stream of 64-bit words from Philox 4x64-10, and a position in it. Copies share the position.
///
/// Each draw fills any view in row-major order, moves the position on, and does not wait. The position is on the
/// device, so each replay of a recording draws new numbers, and draws on different queues need ordering like any other
/// work on one array. A draw throws InvalidArgument for a dtype or range that it cannot give.
class YOKE_API RandomStream {
public:
    /// The stream of NumPy's `Generator(Philox(key=seed))`. Waits for its own set-up only.
    RandomStream(const Context& context, std::uint64_t seed);

    /// Integers of 32 or 64 bits, of any value. A word gives two of 32 bits, and a half left over waits for the next.
    void bits(const CommandQueue& queue, const Array& dest) const;

    /// float32 or float64 numbers from `low` up to `high`. From 0 to 1 they never reach `high`; in other ranges
    /// rounding can take one there. A float32 uses 32 bits of the stream, and a float64 uses 64.
    void uniform(const CommandQueue& queue, const Array& dest, double low = 0, double high = 1) const;

    /// float32 or float64, in pairs from one word or two. These are not NumPy's, and their last digits vary by device.
    void normal(const CommandQueue& queue, const Array& dest, double mean = 0, double stddev = 1) const;

    /// Integers from `low` up to `high`, which is left out. These are not NumPy's. Each takes a word, or two if there
    /// are more than 2^32 to choose from, so none is more likely than another by over a part in 2^32.
    void integers(const CommandQueue& queue, const Array& dest, std::int64_t low, std::int64_t high) const;

    /// Moves on as `bits` or `uniform` would for so many elements of this dtype, in constant time.
    void skip(const CommandQueue& queue, std::uint64_t count, DType dtype = yoke::dtype<std::uint64_t>) const;

    /// For kernels that use yoke/device/random.h: the seed, and the count of words used so far, as one element.
    [[nodiscard]] std::uint64_t seed() const noexcept { return seed_; }
    [[nodiscard]] DeviceArray<std::uint64_t> position() const { return state_.view(0); }

private:
    std::uint64_t seed_;
    DeviceArray<std::uint64_t> state_;
};

}  // namespace v2
}  // namespace yoke
