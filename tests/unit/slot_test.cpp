#include "unit/probe.hpp"

#include <array>

namespace {

using yoke::Dimension;
using yoke::Memory;
using yoke::Shape;
using yoke::Slice;
using Floats = yoke::DeviceArray<float>;

struct Slots : test::Deferred {
    test::Probe probe{queue};
};

}  // namespace

TEST_CASE_METHOD(Slots, "the last axis of a matrix is padded to 128 bytes", "[operations]") {
    CHECK(probe.add_slot<float>("a", {3, Dimension{1100, {.round = 200}}}).padded_shape() == Shape{3, 1216});
    CHECK(probe.add_slot<float>("b", {3, Dimension{1100, {.exact = true}}}).padded_shape() == Shape{3, 1100});
    CHECK(probe.add_slot<std::uint8_t>("c", {3, Dimension{18, {.alignment = 8}}}).padded_shape() == Shape{3, 24});
    CHECK(probe.add_slot<double>("d", Shape{33, 33, 33}).padded_shape() == Shape{33, 33, 48});
    CHECK(probe.add_slot<float>("vector", {1100}).padded_shape() == Shape{1100});
    CHECK(probe.add_slot<std::array<char, 12>>("odd", {3, 1100}).padded_shape() == Shape{3, 1100});
    CHECK(probe.add_slot("large", yoke::DType::parse("opaque256"), {3, 5}).padded_shape() == Shape{3, 5});
    CHECK(probe.add_slot<float>("scalar", {}).required_bytes() == 4);
}

TEST_CASE_METHOD(Slots, "a bad slot is refused", "[operations]") {
    probe.add_slot<float>("src", {3});
    CHECK_FAILS(InvalidArgument, "already a slot 'src'", probe.add_slot<float>("src", {3}));
    CHECK_FAILS(InvalidArgument, "colon", probe.add_slot<float>("a:b", {3}));
    CHECK_FAILS(InvalidArgument, "1 to 200 bytes, but has 0", probe.add_slot<float>("", {3}));
    CHECK_FAILS(InvalidArgument, "at most 8 axes", probe.add_slot<float>("deep", {1, 1, 1, 1, 1, 1, 1, 1, 1}));
    CHECK_FAILS(InvalidArgument, "slot 'huge': the size", probe.add_slot<float>("huge", {1LL << 40, 1LL << 40}));
    CHECK_FAILS(InvalidArgument, "no slot 'scr'; the slots are [src]", probe.slot("scr"));
    CHECK_FAILS(InvalidArgument, "slot 'src' has no array yet", probe.array("src"));
    CHECK_FAILS(InvalidArgument, "slot 'src' holds float32, not int32", probe.array<int>("src"));
}

TEST_CASE_METHOD(Slots, "binding checks the array, and then freezes the dimensions", "[operations]") {
    const Dimension columns{50, {.round = 20, .alignment = 4}};
    const yoke::Slot slot = probe.add_slot<float>("data", {2, columns});
    const auto padded_to = [&](int extent) { return Floats{context, {2, 50}, {.padded_shape = {2, extent}}}; };
    CHECK_FAILS(InvalidArgument, "slot 'data' needs float32 of shape (2, 50), but got int32 of shape (2, 50)",
                slot.bind(yoke::DeviceArray<int>{context, {2, 50}}));
    CHECK_FAILS(InvalidArgument, "but got float32 of shape (50, 2)", slot.bind(Floats{context, {50, 2}}));
    CHECK_FAILS(InvalidArgument, "another context", slot.bind(Floats{yoke::Context{context.device()}, {2, 50}}));
    CHECK_FAILS(InvalidArgument, "but got pinned memory", slot.bind(slot.make_array(Memory::pinned)));
    CHECK_FAILS(InvalidArgument, "at least 60 and a multiple of 4, as in (2, 64), but got the padded shape (2, 56)",
                slot.bind(padded_to(56)));
    CHECK_FAILS(InvalidArgument, "(2, 62)", slot.bind(padded_to(62)));
    CHECK_FAILS(InvalidArgument, "a view with offset 4",
                slot.bind(Floats{context, {2, 64}}.view(yoke::all, Slice{4, 54})));
    CHECK(!slot.bound());
    CHECK(!columns.frozen());

    for (const int extent : {60, 64, 100}) {
        slot.bind(padded_to(extent));
        CHECK(slot.array().padded_shape() == Shape{2, extent});
    }
    CHECK_FAILS(InvalidArgument, "after an array has been bound", columns.link(50));
    CHECK_FAILS(InvalidArgument, "after an array has been bound", Dimension{50}.link(columns));

    const yoke::Slot exact = probe.add_slot<float>("exact", {2, Dimension{50, {.exact = true}}});
    CHECK_FAILS(InvalidArgument, "exactly 50", exact.bind(padded_to(64)));
}

TEST_CASE_METHOD(Slots, "a slot with no needs takes any view", "[operations]") {
    const yoke::Slot slot = probe.add_slot<float>("src", {40, 40});
    const Floats whole{context, {40, 100}};
    for (const Floats& view : {whole.view(yoke::all, Slice{7, 47}), whole.view(yoke::all, Slice{0, 80, 2}),
                               whole.view(yoke::all, Slice{0, 40}).permute({1, 0})}) {
        slot.bind(view);
        CHECK(slot.array().offset() == view.offset());
        CHECK(slot.array().strides() == view.strides());
    }
}

TEST_CASE_METHOD(Slots, "slots that share a dimension have equal strides", "[operations]") {
    const Dimension columns{50};
    const yoke::Slot src = probe.add_slot<float>("src", {3, columns});
    const yoke::Slot flags = probe.add_slot<std::uint8_t>("flags", {7, columns});
    const Floats wide{context, {3, 100}};
    CHECK_FAILS(InvalidArgument, "the strides of slot 'flags'", src.bind(wide.view(yoke::all, Slice{.step = 2})));

    src.bind(wide.view(yoke::all, Slice{10, 60}));
    probe.allocate();
    CHECK(flags.array().strides() == Shape{100, 1});
    CHECK_FAILS(InvalidArgument, "padded to 100 like slot 'flags'", src.bind(Floats{context, {3, 50}}));
    CHECK(src.array().buffer() == wide.buffer());

    const yoke::Slot cube = probe.add_slot<float>("cube", [] {
        const Dimension side{5};
        return std::vector{side, side, side};
    }());
    CHECK_FAILS(InvalidArgument, "axes 1 and 2 padded alike",
                cube.bind(Floats{context, {5, 5, 5}, {.padded_shape = {5, 5, 8}}}));
}

TEST_CASE_METHOD(Slots, "running allocates only what is unbound, and rebinding neither allocates nor waits",
                 "[operations]") {
    const yoke::Slot data = probe.add_slot<int>("data", {n});
    probe.add_slot<int>("empty", {0, 5});
    probe.work = [&] { run(queue, "fill", probe.array("data"), 7); };
    const yoke::Array spare = data.make_array();
    CHECK(!data.bound());
    probe.run();
    const yoke::DeviceArray<int> first = probe.array<int>("data");
    const yoke::Event ran = queue.marker();

    probe.bind("data", spare);
    probe.run();
    CHECK(!ran.done());
    CHECK(context.pool_usage().driver_allocations == 2);
    CHECK(first.get(queue).to_vector() == all(7));
    CHECK(yoke::DeviceArray<int>{spare}.get(queue).to_vector() == all(7));
}

TEST_CASE_METHOD(Slots, "a slot allocates in the memory that is chosen for it", "[operations]") {
    const yoke::Slot slot = probe.add_slot<float>("data", {2, 50});
    CHECK_FAILS(InvalidArgument, "not pinned memory", slot.allocate_in(Memory::pinned));
    slot.allocate_in(Memory::shared);
    CHECK(slot.make_array().memory() == Memory::shared);
    CHECK(yoke::HostArray<float>{slot.make_array(Memory::pinned)}.padded_shape() == Shape{2, 64});
    probe.allocate();
    CHECK(slot.array().memory() == Memory::shared);
    CHECK_FAILS(InvalidArgument, "too late", slot.allocate_in(Memory::device));
}

TEST_CASE_METHOD(Slots, "a slot outlives its operation", "[operations]") {
    const yoke::Slot slot = test::Probe{queue}.add_slot<float>("data", {2, 50});
    slot.bind(slot.make_array());
    CHECK(slot.array().padded_shape() == Shape{2, 64});
}
