// What the rows for statements and primitives work on.
#pragma once

#include "bench/bench.hpp"
#include "data.hpp"

#include <algorithm>
#include <complex>

namespace yoke::tool {

using Wide = std::complex<double>;

/// Random elements, on the host and on the device.
template <typename T>
struct Input {
    Input(Bench& bench, const Shape& full)
        : host{random_array(dtype<T>, shrunk(bench, full))}, device{DeviceArray<T>::copy_of(bench.queue(), host)} {}

    /// `--small` shortens the two longest axes.
    static Shape shrunk(Bench& bench, const Shape& full) {
        std::vector<std::int64_t> extents(full.begin(), full.end());
        for (int times = 0; times != 2; ++times) {
            std::int64_t& longest = *std::ranges::max_element(extents);
            longest = bench.scaled_side(static_cast<int>(longest));
        }
        return Shape{extents};
    }

    [[nodiscard]] std::size_t extent(std::size_t axis) const { return static_cast<std::size_t>(host.shape()[axis]); }

    /// The elements that one output of a reduction over these axes is made of. They are in rising order.
    [[nodiscard]] std::vector<Wide> run_of(std::int64_t output, const Shape& axes) const {
        std::vector<Index> indices(host.rank(), all);
        for (std::size_t axis = host.rank(); axis-- > 0;) {
            if (std::ranges::count(axes, axis) != 0) continue;
            indices[axis] = output % host.shape()[axis];
            output /= host.shape()[axis];
        }
        const std::vector<T> run = host.view(std::span<const Index>{indices}).to_vector();
        return {run.begin(), run.end()};
    }

    HostArray<T> host;
    DeviceArray<T> device;
};

}  // namespace yoke::tool
