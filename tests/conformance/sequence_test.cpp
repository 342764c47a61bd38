#include "conformance/fixture.hpp"

#include <algorithm>
#include <complex>

namespace {

using yoke::Dimension;
using yoke::Memory;

/// dest = src * gains[row] + 1. It has no bounds check, so it relies on its padding, and takes one stride.
class Scale : public yoke::Operation {
public:
    Scale(const yoke::CommandQueue& queue, int rows, int columns, int group)
        : Operation{queue}, grid_{yoke::cover({columns, rows}, {group})} {
        const Dimension padded{columns, {.round = group}};
        add_slot<int>("src", {rows, padded});
        add_slot<int>("dest", {rows, padded});
        add_slot<int>("gains", {rows});
    }

private:
    void enqueue() override {
        const yoke::Kernel kernel = queue().context().memoize("test scale", [&] {
            return queue()
                .context()
                .compile(R"(
                    KERNEL void scale(GLOBAL const int* src, GLOBAL int* dest, GLOBAL const int* gains, int stride) {
                        const size_t i = get_global_id(1) * stride + get_global_id(0);
                        dest[i] = (uint)src[i] * gains[get_global_id(1)] + 1;
                    })")
                .kernel("scale");
        });
        const auto src = array<int>("src");
        queue().launch(kernel, grid_, src, array("dest"), array("gains"), static_cast<int>(src.strides()[0]));
    }

    yoke::Grid grid_;
};

/// Two steps with different needs, the second inside a sequence of its own.
struct Pipeline : OnDevice {
    static constexpr int rows = 3;
    static constexpr int columns = 50;

    yoke::Sequence sequence{queue};
    std::vector<int> input = small_values(rows * columns);
    std::vector<int> gains = small_values(rows);

    Pipeline() {
        sequence.add<Scale>("first", rows, columns, 24);
        sequence.add<yoke::Sequence>("rest").add<Scale>("second", rows, columns, 7);
        sequence.connect("middle", {"first:dest", "rest:second:src"});
        sequence.connect("gains", {"first:gains", "rest:second:gains"});
    }

    std::vector<int> small_values(int count) {
        std::vector<int> values(static_cast<std::size_t>(count));
        for (int& value : values) value = random.between(-999, 999);
        return values;
    }

    void load_input() {
        sequence.allocate();
        sequence.array<int>("first:src").set(queue, input);
        sequence.array<int>("rest:second:dest").set(queue, std::vector(input.size(), -12345));
    }

    void check_output() {
        std::vector<int> expected = input;
        for (std::size_t i = 0; i < expected.size(); ++i) {
            expected[i] = (expected[i] * gains[i / columns] + 1) * gains[i / columns] + 1;
        }
        CHECK(download(sequence.array<int>("rest:second:dest")) == expected);
    }
};

}  // namespace

TEST_CASE_METHOD(Pipeline, "a sequence gives each step the padding that it needs", "[operations][simulated]") {
    sequence.bind("gains", upload(gains));
    SECTION("in arrays of its own") {}
    SECTION("beside the caller's array") {
        sequence.bind("first:src", yoke::DeviceArray<int>{context, {rows, columns}, {.padded_shape = {rows, 73}}});
    }
    load_input();
    sequence.run();
    check_output();
}

TEST_CASE_METHOD(Pipeline, "a recorded sequence keeps the arrays that were bound",
                 "[operations][recording][simulated]") {
    sequence.bind("gains", upload(gains));
    const yoke::Recording recording{queue, [&] { sequence.run(); }};
    sequence.bind("gains", poisoned<int>(rows));
    for (int round = 0; round < 2; ++round) {
        input = small_values(rows * columns);
        load_input();
        recording.replay(queue);
        check_output();
    }
}

TEST_CASE_METHOD(Pipeline, "slots can be in shared memory", "[operations][recording][shared]") {
    sequence.slot("gains").allocate_in(Memory::shared);
    const yoke::Recording recording{queue, [&] { sequence.run(); }};
    load_input();
    std::ranges::copy(gains, sequence.array<int>("gains").host_access(queue).data());
    recording.replay(queue);
    check_output();
}

TEST_CASE_METHOD(Pipeline, "each replay sees the host's writes to a mapped slot", "[operations][recording][mapped]") {
    const yoke::MappedArray<int> mapped{sequence.slot("gains")};
    sequence.bind("gains", mapped.device());
    const yoke::Recording recording{queue, [&] { sequence.run(); }};
    load_input();
    for (int round = 0; round < 3; ++round) {
        gains = small_values(rows);
        std::ranges::copy(gains, mapped.host().data());
        recording.replay(queue);
        check_output();
    }
}

DEVICE_TEST("an alias shows reals as complex numbers", "[operations][simulated]") {
    struct Parts : yoke::Sequence {
        explicit Parts(const yoke::CommandQueue& on) : Sequence{on} {
            add_slot<float>("reals", {3, 100});
            add_slot<std::complex<float>>("complex", {3, 50});
            alias("block", {"reals", "complex"});
        }
    } parts{queue};
    parts.allocate();
    const std::vector<float> reals = random.values<float>(300);
    parts.array<float>("reals").set(queue, reals);
    std::vector<std::complex<float>> expected;
    for (std::size_t i = 0; i < reals.size(); i += 2) expected.emplace_back(reals[i], reals[i + 1]);
    CHECK(download(parts.array<std::complex<float>>("complex")) == expected);
}

DEVICE_TEST("an alias gives its slots no padding that they only hint at", "[operations]") {
    yoke::Sequence steps{queue};
    const yoke::Shape pairs{3, 50, 2};
    steps.add<yoke::Elementwise>("negate", yoke::dtype<float>, pairs,
                                 std::vector<yoke::Elementwise::Operand>{{"parts", yoke::dtype<float>, pairs}},
                                 [](const yoke::Operation& slots) { return -slots.array("parts"); });
    steps.add<yoke::Transpose>("turn", yoke::dtype<std::complex<float>>, yoke::Shape{3, 50});
    steps.alias("block", {"negate:dest", "turn:src"});
    steps.allocate();
    const std::vector<float> parts = random.values<float>(300);
    steps.array<float>("negate:parts").set(queue, parts);
    steps.run();
    std::vector<std::complex<float>> expected(150);
    for (std::size_t i = 0; i != 150; ++i) expected[i % 50 * 3 + i / 50] = {-parts[2 * i], -parts[2 * i + 1]};
    CHECK(download(steps.array<std::complex<float>>("turn:dest")) == expected);
}
