#include "unit/probe.hpp"

namespace {

using test::Probe;
using yoke::Dimension;
using yoke::Sequence;
using yoke::Shape;

struct Sequences : test::Deferred {
    Sequence sequence{queue};
    Probe& a = sequence.add<Probe>("a");
    Probe& b = sequence.add<Probe>("b");
};

}  // namespace

TEST_CASE_METHOD(Sequences, "a sequence runs its children in order, and they can run singly", "[operations]") {
    std::string order;
    a.work = [&] { order += 'a'; };
    b.work = [&] { order += 'b'; };
    Probe& c = sequence.add<Sequence>("inner").add<Probe>("c");
    c.work = [&] { order += 'c'; };
    a.add_slot<int>("x", {4});
    c.add_slot<int>("y", {4});
    c.run();
    CHECK(sequence.slot("inner:c:y").bound());
    CHECK(!a.slot("x").bound());
    sequence.run();
    CHECK(order == "cabc");
    CHECK(sequence.slot_names() == std::vector<std::string>{"a:x", "inner:c:y"});
    CHECK_FAILS(InvalidArgument, "slot 'inner:c:y' needs int32", c.bind("y", yoke::DeviceArray<int>{context, {5}}));
}

TEST_CASE_METHOD(Sequences, "a wrong name lists the names that there are", "[operations]") {
    a.add_slot<int>("dest", {4});
    b.add_slot<int>("src", {4});
    CHECK_FAILS(InvalidArgument, "already a child 'a'; the children are [a, b]", sequence.add<Probe>("a"));
    CHECK_FAILS(InvalidArgument, "no slot 'b:scr'; the slots are [a:dest, b:src]",
                sequence.connect("x", {"a:dest", "b:scr"}));
    CHECK_FAILS(InvalidArgument, "no slot 'c:src'", sequence.alias("x", {"a:dest", "c:src"}));
    CHECK_FAILS(InvalidArgument, "at least one member", sequence.connect("x", {}));

    sequence.connect("nothing", {Sequence::optional("c:src")});
    sequence.connect("x", {"a:dest", Sequence::optional("b:src"), Sequence::optional("c:src")});
    CHECK(sequence.slot_names() == std::vector<std::string>{"x", "a:dest", "b:src"});
    CHECK(sequence.required_bytes() == 16);
    CHECK_FAILS(InvalidArgument, "already a slot 'x'", sequence.connect("x", {"a:dest"}));
}

TEST_CASE_METHOD(Sequences, "nesting has a limit", "[operations]") {
    Sequence* innermost = &sequence;
    for (int depth = 0; depth < 32; ++depth) innermost = &innermost->add<Sequence>("inner");
    CHECK_FAILS(InvalidArgument, "33 deep, and the limit is 32", innermost->add<Probe>("leaf"));
}

TEST_CASE_METHOD(Sequences, "connected slots hold one array, padded for them all", "[operations]") {
    const Dimension columns{20, {.minimum = 21}};
    a.add_slot<float>("src", {3, columns});
    a.add_slot<float>("dest", {3, columns});
    b.add_slot<float>("src", {Dimension{3, {.round = 4}}, Dimension{20, {.alignment = 8}}});
    sequence.connect("middle", {"a:dest", "b:src"});
    CHECK(sequence.required_bytes() == (3 + 4) * 24 * sizeof(float));

    SECTION("when allocated") {
        sequence.allocate();
    }
    SECTION("when bound through a member") {
        b.bind("src", sequence.slot("middle").make_array());
    }
    SECTION("when connected again") {
        sequence.add<Probe>("c").add_slot<float>("src", {3, 20});
        sequence.connect("again", {"c:src", "middle"});
        sequence.bind("c:src", sequence.slot("c:src").make_array());
    }
    CHECK(a.array("dest").buffer() == b.array("src").buffer());
    CHECK(sequence.array("middle").padded_shape() == Shape{4, 24});
    CHECK(a.slot("src").padded_shape() == Shape{3, 24});
}

TEST_CASE_METHOD(Sequences, "a connection that fails changes nothing", "[operations]") {
    const yoke::Slot first = a.add_slot<float>("x", {Dimension{3, {.minimum = 5}}, Dimension{22, {.minimum = 28}}});
    const yoke::Slot second = b.add_slot<float>("x", {3, 22});
    b.add_slot<float>("exact", {3, Dimension{22, {.exact = true}}});
    b.add_slot<int>("ints", {3, 22});
    b.add_slot<float>("shared", {3, 22}).allocate_in(yoke::Memory::shared);
    first.allocate_in(yoke::Memory::device);
    CHECK_FAILS(InvalidArgument, "slot 'a:x' to slot 'b:exact'", sequence.connect("x", {"a:x", "b:x", "b:exact"}));
    CHECK_FAILS(InvalidArgument, "'b:ints', int32 of shape (3, 22)", sequence.connect("x", {"a:x", "b:x", "b:ints"}));
    CHECK_FAILS(InvalidArgument, "'b:shared' in shared memory", sequence.connect("x", {"a:x", "b:x", "b:shared"}));
    CHECK(first.padded_shape() == Shape{5, 28});
    CHECK(second.padded_shape() == Shape{3, 22});
    CHECK_FAILS(InvalidArgument, "no slot 'x'", sequence.slot("x"));

    second.bind(second.make_array());
    CHECK(!first.bound());
    CHECK_FAILS(InvalidArgument, "already has an array", sequence.connect("x", {"a:x", "b:x"}));
}

TEST_CASE_METHOD(Sequences, "an alias is as large as its largest member, even one that grows later", "[operations]") {
    const Dimension length{10};
    a.add_slot<double>("scratch", {length});
    b.add_slot<std::uint8_t>("scratch", {100});
    Sequence& inner = sequence.add<Sequence>("inner");
    inner.add<Probe>("c").add_slot<int>("scratch", {3});
    inner.alias("scratch", {"c:scratch"});
    sequence.alias("scratch", {"a:scratch", "b:scratch", "inner:scratch"});
    CHECK(sequence.required_bytes() == 100);
    length.link(Dimension{10, {.minimum = 20}});
    CHECK(sequence.required_bytes() == 160);
    CHECK_FAILS(InvalidArgument, "is an alias", sequence.connect("x", {"scratch", "b:scratch"}));

    using Bytes = yoke::DeviceArray<std::uint8_t>;
    CHECK_FAILS(InvalidArgument, "needs 160 bytes for its alias, but got 100",
                b.bind("scratch", Bytes{context, {100}}));
    CHECK_FAILS(InvalidArgument, "but got 159",
                sequence.bind("scratch", Bytes{context, {200}}.view(yoke::Slice{0, 159})));
    SECTION("when allocated") {
        sequence.allocate();
    }
    SECTION("when bound") {
        sequence.bind("scratch", yoke::DeviceArray<float>{context, {50}});
    }
    SECTION("when bound through a member") {
        b.bind("scratch", b.slot("scratch").make_array());
    }
    for (const char* name : {"a:scratch", "b:scratch", "inner:c:scratch"}) {
        CHECK(sequence.array(name).buffer() == sequence.array("scratch").buffer());
        CHECK(sequence.array(name).offset() == 0);
        CHECK(sequence.array(name).shape() == sequence.slot(name).shape());
    }
}

TEST_CASE_METHOD(Sequences, "a connection to a member of an alias joins the alias", "[operations]") {
    a.add_slot<int>("dest", {n});
    a.add_slot<int>("scratch", {2 * n});
    b.add_slot<int>("src", {n});
    sequence.alias("block", {"a:dest", "a:scratch"});
    sequence.connect("middle", {"b:src", "a:dest"});
    sequence.allocate();
    CHECK(sequence.required_bytes() == context.pool_usage().in_use);

    run(queue, "fill", a.array("scratch"), 7);
    b.array("src").zero(queue);
    CHECK(a.array<int>("scratch").view(yoke::Slice{0, n}).get(queue).to_vector() == all(0));
    CHECK(a.array<int>("scratch").view(yoke::Slice{n}).get(queue).to_vector() == all(7));
}

TEST_CASE_METHOD(Sequences, "a drawing has a node for each operation and array, and names stay text", "[operations]") {
    a.add_slot<float>("dest", {2, 50});
    b.add_slot<float>("src", {2, 50});
    sequence.add<Sequence>("in\"ner").add<Probe>(R"(x"]; evil [label="\N&lt;\)").add_slot<int>("{tmp}", {3});
    sequence.connect("middle", {"a:dest", "b:src"});
    CHECK(sequence.to_graphviz() == R"dot(digraph {
    array1 [label="middle\nfloat32 (2, 50)\npadded to (2, 64)"];
    operation1 [shape=box, label="a"];
    operation2 [shape=box, label="b"];
    subgraph cluster1 {
        label="in\"ner";
        operation3 [shape=box, label="x\"]; evil [label=\"\\N&amp;lt;\\"];
        array2 [label="{tmp}\nint32 (3,)"];
    }
    operation1 -> array1 [dir=none, label="dest"];
    operation1 -> operation2 [style=bold];
    operation2 -> array1 [dir=none, label="src"];
    operation2 -> operation3 [style=bold];
    operation3 -> array2 [dir=none, label="{tmp}"];
}
)dot");

    b.add_slot<int>("tmp", {3});
    sequence.alias("block", {"middle", "b:tmp"});
    CHECK_CONTAINS(sequence.to_graphviz(), "array3 -> array1 [dir=none, style=dashed]");
}
