// What a binding to another language needs: work that is not one function, and the memory of other libraries.
#include "support/catch.hpp"
#include "unit/fixtures.hpp"

#include <future>
#include <numeric>

using test::Deferred;

TEST_CASE_METHOD(Deferred, "an open recording takes commands until it is closed", "[recording]") {
    const yoke::DeviceArray<int> x{context, {n}};
    x.set(queue, all(0));
    yoke::OpenRecording open{queue};
    run(queue, "add", x, 2);
    CHECK_FAILS(InvalidArgument, "cannot be nested", yoke::OpenRecording{other_queue});
    CHECK_FAILS(InvalidArgument, "the thread that opened it",
                std::async(std::launch::async, [&] { return open.close(); }).get());
    const yoke::Recording recording = open.close();
    CHECK_FAILS(InvalidArgument, "closed already", open.close());
    CHECK(x.get(queue).to_vector() == all(0));
    recording.replay(queue);
    CHECK(x.get(queue).to_vector() == all(2));
}

TEST_CASE_METHOD(Deferred, "an open recording that another thread destroys is dropped", "[recording]") {
    const yoke::DeviceArray<int> x{context, {n}};
    x.set(queue, all(0));
    auto open = std::make_unique<yoke::OpenRecording>(queue);
    run(queue, "add", x, 2);
    std::async(std::launch::async, [&] { open.reset(); }).get();
    run(queue, "add", x, 5);
    CHECK(x.get(queue).to_vector() == all(5));
    CHECK_NOTHROW(yoke::OpenRecording{queue});
}

TEST_CASE_METHOD(Deferred, "a queue can wait for the work on one buffer") {
    const yoke::DeviceArray<int> x{context, {n}};
    x.set(queue, all(1));
    run(other_queue, "add", x, 2);
    queue.wait_for_work_on(x.buffer());
    CHECK(x.get(queue).to_vector() == all(3));
    const yoke::Buffer foreign{yoke::Context{context.device()}, 4};
    CHECK_FAILS(InvalidArgument, "another context", queue.wait_for_work_on(foreign));
}

TEST_CASE_METHOD(Deferred, "a bounded wait gives up on work that has not ended") {
    run(queue, "fill", yoke::DeviceArray<int>{context, {n}}, 1);
    const yoke::Event event = queue.marker();
    CHECK(!event.wait_at_most(0));
    queue.finish();
    CHECK(event.wait_at_most(0, yoke::Wait::sleep));
}

TEST_CASE_METHOD(Deferred, "an array can lie in a buffer with any strides that stay inside it") {
    const yoke::HostArray<int> x{context, {6}};
    std::iota(x.data(), x.data() + 6, 0);
    const auto placed = [&](const yoke::Placement& placement) {
        return yoke::HostArray<int>{x.buffer(), {2, 2}, placement}.to_vector();
    };
    CHECK(placed({.offset = 3, .strides = yoke::Strides{2, -3}}) == std::vector{3, 0, 5, 2});
    CHECK_FAILS(InvalidArgument, "reaches outside the 6", placed({.offset = 2, .strides = yoke::Strides{2, -3}}));
    CHECK_FAILS(InvalidArgument, "reaches outside the 6", placed({.offset = 4, .strides = yoke::Strides{2, -3}}));
    CHECK_FAILS(InvalidArgument, "do not go with", placed({.strides = yoke::Strides{1}}));
    CHECK_FAILS(InvalidArgument, "not both", placed({.padded_shape = {2, 2}, .strides = yoke::Strides{2, 1}}));
}

TEST_CASE_METHOD(Deferred, "a sequence adopts an operation once, and never one that holds it") {
    const auto outer = std::make_shared<yoke::Sequence>(queue);
    const auto inner = std::make_shared<yoke::Sequence>(queue);
    inner->add<yoke::Fill>("clear", yoke::dtype<int>, yoke::Shape{n}, 0);
    outer->adopt("inner", inner);
    CHECK(outer->slot_names() == std::vector<std::string>{"inner:clear:dest"});
    CHECK_FAILS(InvalidArgument, "in a sequence already", outer->adopt("again", inner));
    CHECK_FAILS(InvalidArgument, "within itself", inner->adopt("outer", outer));
    CHECK_FAILS(InvalidArgument, "is null", outer->adopt("none", nullptr));
}
