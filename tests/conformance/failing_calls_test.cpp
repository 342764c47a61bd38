// What a failed call into the driver leaves of a built-in. The shuffling backend counts calls, and can fail any.
#include "conformance/fixture.hpp"
#include "doubles/faults.hpp"
#include "support/built_in_steps.hpp"
#include "support/host_stream.hpp"
#include "support/system.hpp"

#include <dlfcn.h>

#include <functional>

namespace {

using yoke::doubles::Faults;

Faults& shuffling_faults() {
    const std::string plugin = test::built("doubles/shuffling/libyoke-backend-shuffling.so");
    return *static_cast<Faults*>(dlsym(dlopen(plugin.c_str(), RTLD_NOW), "yoke_faults"));
}

/// `program` says whether its result is right. It must say so, or throw the failure, and be right when it is run again.
/// Each call fails in a new context, as a built-in's first use makes the most calls.
void fail_each_call_of(const std::function<bool(const yoke::CommandQueue&)>& program) {
    Faults& faults = shuffling_faults();
    for (const Faults::Kind kind : {Faults::Kind::error, Faults::Kind::out_of_memory}) {
        faults.kind = kind;
        std::int64_t call = 1;
        for (bool reached = true; reached; ++call) {
            INFO("call " << call << ", kind " << static_cast<int>(kind));
            const yoke::CommandQueue queue{yoke::Context{yoke::default_device()}};
            faults.countdown = call;
            try {
                const bool right = program(queue);
                CHECK(right);
            } catch (const yoke::Error& error) {
                CHECK_CONTAINS(error.what(), "failed on purpose");
            }
            reached = faults.countdown.exchange(0) <= 0;
            CHECK(program(queue));
        }
        CHECK(call > 10);
    }
}

}  // namespace

DEVICE_TEST("whichever call of a built-in fails, it says so, and then works", "[failing-calls][thorough]") {
    // Long enough for several work-groups, and so for the counters that they share.
    const auto start = random.values<std::uint32_t>(70'001);
    for (const test::BuiltInStep& step : test::built_in_steps()) {
        INFO(step.name);
        std::vector<std::uint32_t> expected = start;
        step.on_host(expected);
        step.on_host(expected);
        fail_each_call_of([&](const yoke::CommandQueue& failing) {
            const yoke::DeviceArray<std::uint32_t> words{failing.context(), {start.size()}};
            words.set(failing, start);
            step.on_device(failing, words);
            yoke::Recording{failing, [&] { step.on_device(failing, words); }}.replay(failing);
            return words.get(failing).to_vector() == expected;
        });
    }
}

DEVICE_TEST("whichever call of a random stream fails, it says so, and then works", "[failing-calls][thorough]") {
    std::vector<std::uint64_t> expected(1001);
    test::HostStream reference{7};
    for (int draw = 0; draw != 2; ++draw) std::ranges::generate(expected, [&] { return reference.word(); });
    fail_each_call_of([&](const yoke::CommandQueue& failing) {
        const yoke::DeviceArray<std::uint64_t> bits{failing.context(), {expected.size()}};
        const yoke::RandomStream stream{failing.context(), 7};
        stream.bits(failing, bits);
        yoke::Recording{failing, [&] { stream.bits(failing, bits); }}.replay(failing);
        return bits.get(failing).to_vector() == expected;
    });
}

TEST_CASE("in guard mode, a strided copy makes no more calls for being from a larger buffer", "[failing-calls]") {
    const test::ScopedVariable guarded{"YOKE_CHECK", "1"};
    const yoke::CommandQueue queue{yoke::Context{yoke::default_device()}};
    const yoke::DeviceArray<int> dest{queue.context(), {5000}};
    const auto calls_to_copy_from = [&](int size) {
        const yoke::DeviceArray<int> src{queue.context(), {size}};
        const auto copy = [&] { queue.copy(src.view(yoke::Slice{0, 10'000, 2}), dest); };
        copy();
        shuffling_faults().countdown = 0;
        copy();
        return -shuffling_faults().countdown;
    };
    const std::int64_t from_small = calls_to_copy_from(10'000);
    CHECK(from_small > 0);
    CHECK(calls_to_copy_from(10'000'000) == from_small);
}
