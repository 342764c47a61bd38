#pragma once

#include "support/catch.hpp"
#include "support/random.hpp"

#include <algorithm>
#include <vector>

namespace test {

/// A queue on the device under test. The context is shared, so that built-in kernels compile once.
struct OnDevice {
    static const yoke::Context& shared_context() {
        static const yoke::Context instance{yoke::default_device()};
        return instance;
    }

    yoke::Context context = shared_context();
    const yoke::DeviceInfo& info = context.device().info();
    yoke::CommandQueue queue{context};
    Random random{20240229};

    template <typename T>
    [[nodiscard]] yoke::DeviceArray<T> upload(const std::vector<T>& values) const {
        yoke::DeviceArray<T> array{context, {values.size()}};
        array.set(queue, values);
        return array;
    }

    /// An output, full of a value that no test expects.
    template <typename T>
    [[nodiscard]] yoke::DeviceArray<T> poisoned(std::integral auto count) const {
        return upload(std::vector(static_cast<std::size_t>(count), static_cast<T>(-12345)));
    }

    template <typename T>
    [[nodiscard]] std::vector<T> download(const yoke::DeviceArray<T>& array) const {
        return array.get(queue).to_vector();
    }

    /// Two of NVIDIA's sub-groups, unless the driver allows the kernel fewer work-items.
    static std::int64_t group_for(const yoke::Kernel& kernel) {
        return std::min<std::int64_t>(kernel.info().max_work_group_size, 64);
    }

    /// A kernel `spin(GLOBAL uint* out, int rounds)` that takes time in proportion to `rounds`.
    [[nodiscard]] yoke::Kernel spinner() const {
        return context.memoize("spin", [this] {
            return context
                .compile(
                    "KERNEL void spin(GLOBAL uint* out, int rounds) { uint x = out[0];"
                    "for (int i = 0; i < rounds; ++i) x = (x ^ (x >> 7)) * 1664525u + 1u; out[0] = x; }")
                .kernel("spin");
        });
    }
};

}  // namespace test

#define DEVICE_TEST(...) TEST_CASE_METHOD(OnDevice, __VA_ARGS__)
using test::OnDevice;
