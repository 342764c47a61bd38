#include "support/strict_scenarios.hpp"

#include "doubles/strict_opencl.hpp"
#include "support/system.hpp"

#include <yoke/yoke.hpp>

#include <dlfcn.h>

#include <algorithm>
#include <complex>
#include <numbers>

namespace {

struct BehindStrictDriver {
    void* driver = dlopen(test::built("doubles/strict-opencl.so").c_str(), RTLD_NOW | RTLD_GLOBAL);
    yoke::Context context{yoke::default_device()};
    yoke::CommandQueue queue{context};

    template <typename Function>
    auto call(const char* name) const {
        return reinterpret_cast<Function*>(dlsym(driver, name))();
    }
};

int write_to_new_buffer() {
    const BehindStrictDriver on;
    const auto array = yoke::DeviceArray<int>::full(on.queue, {4}, -1);
    on.queue.finish();
    on.call<decltype(strict_opencl_land_writes)>("strict_opencl_land_writes");
    return array.get(on.queue).to_vector() == std::vector(4, -1) ? 0 : 1;
}

/// A prime length needs tables.
int transform_with_tables() {
    constexpr int length = 17;
    const BehindStrictDriver on;
    const yoke::DeviceArray<std::complex<float>> signal{on.context, {length}};
    signal.zero(on.queue);
    yoke::fill(on.queue, signal.view(1), 1);
    yoke::fft(on.queue, signal, signal);
    const std::complex<float> expected = std::polar(1.0F, -6 * std::numbers::pi_v<float> / length);
    return std::abs(signal.get(on.queue)(3) - expected) < 1e-5F ? 0 : 1;
}

int poll_event() {
    const BehindStrictDriver on;
    yoke::DeviceArray<int>{on.context, {4}}.zero(on.queue);
    const yoke::Event event = on.queue.marker();
    while (!event.done()) {
    }
    return on.call<decltype(strict_opencl_events_only_polled)>("strict_opencl_events_only_polled") == 0 ? 0 : 1;
}

int poll_after_finish() {
    const BehindStrictDriver on;
    const yoke::Event event = on.queue.marker();
    on.queue.finish();
    return event.done() ? 0 : 1;
}

int time_commands() {
    const BehindStrictDriver on;
    const yoke::TuningQueue timed{on.context};
    const yoke::DeviceArray<int> array{on.context, {1 << 20}};
    timed.start();
    array.zero(timed);
    return timed.stop() > 0 ? 0 : 1;
}

/// Padding keeps the axes from merging, so each operand has many strides.
int add_many_operands() {
    const BehindStrictDriver on;
    const yoke::Shape shape{2, 2, 2, 2, 2, 2};
    const auto operand = [&](int value) {
        yoke::DeviceArray<int> array{on.context, shape, {.padded_shape = {2, 3, 3, 3, 3, 3}}};
        array.set(on.queue, std::vector(64, value));
        return array;
    };
    yoke::Expression total = operand(1);
    for (int value = 2; value <= 24; ++value) total = total + operand(value) * value;
    const yoke::DeviceArray<int> dest{on.context, shape};
    yoke::on(on.queue, dest) = total;
    return dest.get(on.queue).to_vector() == std::vector(64, 24 * 25 * 49 / 6) ? 0 : 1;
}

}  // namespace

test::Scenarios test::strict_scenarios() {
    return {{"write-to-new-buffer", write_to_new_buffer},
            {"transform-with-tables", transform_with_tables},
            {"poll-event", poll_event},
            {"poll-after-finish", poll_after_finish},
            {"time-commands", time_commands},
            {"add-many-operands", add_many_operands}};
}
