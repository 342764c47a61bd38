#include "support/catch.hpp"
#include "support/system.hpp"

#include <algorithm>
#include <cmath>

namespace {

using Floats = yoke::DeviceArray<float>;

struct Guarding {
    static constexpr int n = 1001;

    static const yoke::Program& shared_program(const yoke::Context& context) {
        static const yoke::Program program = context.compile(R"(
            KERNEL void scale(GLOBAL const float* in, int at, float by, GLOBAL float* out) { out[at] = in[at] * by; }
            KERNEL void poke(GLOBAL uchar* bytes, int at) { bytes[at] = 0; }
            KERNEL void cheat(GLOBAL const float* in, GLOBAL float* const out, int at) {
                out[0] = 1;
                if (at >= 0) ((GLOBAL float*)in)[at] = 7;
            })");
        return program;
    }

    static const yoke::Context& guarded_context() {
        const test::ScopedVariable variable{"YOKE_CHECK", "1"};
        static const yoke::Context instance{yoke::default_device()};
        return instance;
    }

    yoke::Context context = guarded_context();
    yoke::CommandQueue queue{context};
    yoke::Program program = shared_program(context);

    void scale(const Floats& in, int at, float by, const Floats& out) const {
        queue.launch(program.kernel("scale"), {{1}, {1}}, in, at, by, out);
    }

    void poke(const yoke::Buffer& bytes, int at) const { queue.launch(program.kernel("poke"), {{1}, {1}}, bytes, at); }

    void check_both_ends(yoke::Memory memory) const {
        const Floats in{context, {n}};
        const Floats out{context, {n}, {.memory = memory}};
        in.set(queue, std::vector(n, 2.0F));
        scale(in, 0, 3, out);
        CHECK_FAILS(Error, "as far as 4 bytes after the end of its 4004 bytes", scale(in, n, 0, out));
        CHECK_FAILS(Error, "as far as 40 bytes before the start of its 4004 bytes", scale(in, -10, 0, out));
        scale(in, n - 1, 4, out);
        const std::vector<float> values = out.get(queue).to_vector();
        CHECK(values.front() == 6);
        CHECK(values.back() == 8);
        const auto is_new = [&](float value) {
            return memory == yoke::Memory::shared ? value == 0 : std::isnan(value);
        };
        CHECK(std::ranges::count_if(values, is_new) == n - 2);
    }
};

}  // namespace

TEST_CASE_METHOD(Guarding, "guard mode poisons device memory, and guards both its ends", "[guard][simulated]") {
    check_both_ends(yoke::Memory::device);
}

TEST_CASE_METHOD(Guarding, "guard mode guards shared memory, which starts as zeros", "[guard][shared]") {
    check_both_ends(yoke::Memory::shared);
    const Floats array{context, {n}, {.memory = yoke::Memory::shared}};
    array.host_access(queue)(n - 1) = 2;
    scale(array, n - 1, 3, array);
    CHECK(array.host_access(queue)(n - 1) == 6);
}

TEST_CASE_METHOD(Guarding, "guard mode guards mapped memory", "[guard][mapped]") {
    check_both_ends(yoke::Memory::mapped);
    const yoke::MappedArray<float> in{context, {n}};
    const Floats out{context, {n}};
    in.host()(n - 1) = 2;
    queue.launch(program.kernel("scale"), {{1}, {1}}, in.device(), n - 1, 3.0F, out);
    CHECK(out.get(queue)(n - 1) == 6);
}

TEST_CASE_METHOD(Guarding, "guard mode poisons large and pinned arrays, but not halo arrays", "[guard]") {
    const auto is_nan = [](double value) { return std::isnan(value); };
    CHECK(std::ranges::all_of(yoke::DeviceArray<double>{context, {100'003}}.get(queue).to_vector(), is_nan));
    CHECK(std::ranges::all_of(yoke::HostArray<float>{context, {n}}.to_vector(), is_nan));
    const yoke::HaloArray<float> field{queue, {5}, {1}};
    CHECK(field.whole().get(queue).to_vector() == std::vector(7, 0.0F));
}

TEST_CASE_METHOD(Guarding, "an overrun is named by kernel and argument, whatever it writes", "[guard]") {
    const Floats a{context, {n}};
    const Floats b{context, {n}};
    CHECK_FAILS(Error, "kernel scale wrote out of bounds: argument 4", scale(a, n, 1, b));
    CHECK_FAILS(Error, "kernel scale wrote out of bounds: argument 1", scale(a, n, 2, a));
    if (context.device().info().backend == "opencl") CHECK_FAILS(Error, "argument 4 (out),", scale(a, -1, 1, b));

    const yoke::Buffer bytes{context, 7};
    poke(bytes, 6);
    CHECK_FAILS(Error, "as far as 1 byte after the end of its 7 bytes", poke(bytes, 7));
    CHECK_FAILS(Error, "as far as 4096 bytes or more before the start", poke(bytes, -4096));
}

TEST_CASE_METHOD(Guarding, "an overrun within a replay is reported", "[guard][recording]") {
    const yoke::Buffer bytes{context, 7};
    const Floats a{context, {n}};
    const yoke::Recording recording{queue, [&] {
                                        scale(a, 0, 1, a);
                                        poke(bytes, 8);
                                    }};
    CHECK_FAILS(Error, "kernel poke wrote out of bounds: argument 1", recording.replay(queue));
}

TEST_CASE_METHOD(Guarding, "a kernel is not blamed for an overrun that went unseen before it", "[guard]") {
    const yoke::Buffer bytes{context, 7};
    poke(yoke::adopt_buffer(context, yoke::native_handle(bytes), 7), 7);
    CHECK_FAILS(Error, "kernel poke was not run, as something earlier", poke(bytes, 0));
    CHECK_NOTHROW(poke(bytes, 0));
}

TEST_CASE_METHOD(Guarding, "guard mode reports a kernel that changes an array which it declares const", "[guard]") {
    const Floats a{context, {n}};
    const Floats b{context, {n}};
    const auto cheat = [&](const Floats& in, const Floats& out, int at) {
        in.zero(queue);
        queue.launch(program.kernel("cheat"), {{1}, {1}}, in, out, at);
    };
    // A pointer that is itself const may still write.
    CHECK_NOTHROW(cheat(a, b, -1));
    CHECK_FAILS(Error, "kernel cheat changed argument 1", cheat(a, b, 0));
    CHECK_FAILS(Error, "which it declares const", cheat(a, b, n - 1));

    // Memory that is also passed as writable may change.
    CHECK_NOTHROW(cheat(a, a, 5));
    CHECK(a.get(queue)(5) == 7);

    const yoke::Recording recording{queue, [&] { cheat(a, b, 3); }};
    CHECK_FAILS(Error, "kernel cheat changed argument 1", recording.replay(queue));
}
