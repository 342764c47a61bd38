// The rows that copy the left part of each row of a matrix.
#include "bench/rows.hpp"
#include "data.hpp"

#include <fmt/core.h>

#include <cstring>

namespace yoke::tool {
namespace {

/// Copies the first half of each row into a dense array.
class HalfRows {
public:
    HalfRows(Bench& bench, std::size_t rows, std::size_t width, Memory memory)
        : bench_{bench},
          rows_{bench.scaled(rows)},
          width_{width},
          whole_{bench.context(), dtype<std::byte>, {rows_, 2 * width}},
          half_{whole_.view(all, Slice{0, width})},
          dest_{bench.context(), dtype<std::byte>, half_.shape(), {.memory = memory}} {
        const Array input = random_array(whole_.dtype(), whole_.shape());
        whole_.set(bench.queue(), input);
        poison(bench.queue(), dest_);
        work().enqueue();
        const Array output = dest_.get(bench.queue());
        bool right = true;
        for (std::size_t row = 0; row < rows_; ++row) {
            right = right && std::memcmp(&output.buffer().host()[row * width], &input.buffer().host()[2 * row * width],
                                         width) == 0;
        }
        require_right(right, name());
    }

    [[nodiscard]] Measurement beside_the_driver(double target) const {
        BareDriver& bare = bench_.bare();
        const bool to_host = dest_.memory() == Memory::pinned;
        const BareMemory src = bench_.random_memory(whole_.bytes());
        const BareMemory dest = to_host ? bare.allocate_pinned(dest_.bytes()) : bare.allocate(dest_.bytes());
        const auto [seconds, bare_seconds] = time_in_turns(
            work(), bench_.on_bare([&] { bare.pack_rows(src, 2 * width_, dest, to_host, width_, rows_); }));
        return {name(),
                Measurement::Unit::microseconds,
                seconds * 1e6,
                bare.name() + " 2-D copy",
                bare_seconds * 1e6,
                bench_.target(target)};
    }

    [[nodiscard]] Measurement beside_copy(double target) const {
        Measurement result = bench_.compare_with_copy(name(), 2 * dest_.bytes(), work());
        result.target = bench_.target(target);
        return result;
    }

private:
    [[nodiscard]] std::string name() const { return fmt::format("{} rows of {} bytes", rows_, width_); }
    [[nodiscard]] Work work() const {
        return bench_.on_yoke([this] { bench_.queue().copy(half_, dest_); });
    }

    Bench& bench_;
    std::size_t rows_;
    std::size_t width_;
    Array whole_;
    Array half_;
    Array dest_;
};

}  // namespace

Measurements rows::column_to_host(Bench& bench) {
    return {HalfRows{bench, 1U << 20U, 4, Memory::pinned}.beside_the_driver(8)};
}

Measurements rows::column_on_device(Bench& bench) {
    return {HalfRows{bench, 1U << 20U, 4, Memory::device}.beside_the_driver(10)};
}

Measurements rows::block_on_device(Bench& bench) {
    return {HalfRows{bench, 1U << 17U, 4096, Memory::device}.beside_copy(0.9)};
}

}  // namespace yoke::tool
