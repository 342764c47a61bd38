// VIEW parameters.
#include "conformance/compiling.hpp"
#include "conformance/hosted_view.hpp"
#include "support/system.hpp"

#include <array>
#include <complex>

namespace {

constexpr auto view_source = R"(
    #define RANK 3
    DEVICE_FN uint at_corner(VIEW(const uint, x, 1)) { return AT(x, EXTENT(x, 0) - 1); }

    KERNEL void combine(VIEW(uint, dest, RANK), uint factor, VIEW(const ushort, src, RANK), VIEW(const uint, last, 1)) {
        for (int i = 0; i < EXTENT(dest, 0); ++i)
            for (int j = 0; j < EXTENT(dest, 1); ++j)
                for (int k = 0; k < EXTENT(dest, 2); ++k) AT(dest, i, j, k) += factor * AT(src, i, j, k) + at_corner(PASS_VIEW(last));
    }

    KERNEL void move(int row, int column, VIEW(const int, src, 2), VIEW(int, dest, 1)) {
        AT(dest, row) = AT(src, row, column);
    })";

}  // namespace

DEVICE_TEST("a VIEW takes any view", "[views][simulated]") {
    const yoke::Kernel combine = context.compile(view_source).kernel("combine");
    const auto last = upload<unsigned>({5, 6, 7}).view(yoke::Slice{.step = -1});
    for (int round = 0; round != 20; ++round) {
        const test::Extents shape{random.between(0, 4), random.between(1, 5), random.between(1, 7)};
        const test::HostedView dest{*this, yoke::dtype<unsigned>, test::ViewRecipe{random, shape, false}};
        const test::HostedView src{*this, yoke::dtype<std::uint16_t>,
                                   test::ViewRecipe{random, {shape[1], shape[2]}, false}};
        const yoke::Recording recording{
            queue, [&] {
                queue.launch(combine, {{1}, {1}}, dest.array, 3U, src.array.broadcast_to(dest.array.shape()), last);
            }};
        recording.replay(queue);
        for (std::size_t i = 0; i != dest.size(); ++i)
            dest.expect(i, dest.get<unsigned>(i) + 3U * src.get<std::uint16_t>(i % src.size()) + 5);
        CHECK(dest.as_expected());
    }
}

DEVICE_TEST("a launch checks a VIEW's rank, dtype and repeats", "[views]") {
    const yoke::Kernel move = context.compile(view_source).kernel("move");
    const auto line = poisoned<int>(4);
    const auto launch = [&](const auto&... arrays) { queue.launch(move, {{1}, {1}}, 0, 0, arrays...); };
    CHECK_FAILS(InvalidArgument, "must have 2 axes, but has the shape (4,)", launch(line, line));
    CHECK_FAILS(InvalidArgument, "must be an array of int32, but is an array of float32",
                launch(line.reshape({2, 2}), poisoned<float>(4)));
    CHECK_FAILS(InvalidArgument, "but is a buffer", launch(line.reshape({2, 2}), line.buffer()));
    CHECK_FAILS(InvalidArgument, "only to a const VIEW",
                launch(line.sliding_windows(2), line.view(0).broadcast_to({2})));
    CHECK_FAILS(InvalidArgument, "takes 4 arguments, but got 3", launch(line.reshape({2, 2})));
    CHECK_FAILS(CompileError, "yoke_place_in_view",
                context.compile("KERNEL void k(VIEW(int, x, 2)) { AT(x, 0) = 1; }"));
}

DEVICE_TEST("a VIEW takes only arrays whose elements are its own", "[views]") {
    const yoke::Program program = context.compile(R"(
        typedef struct { float a, b, c; } Triple;
        KERNEL void pairs(VIEW(float2, x, 1)) { AT(x, 1).y = 7; }
        KERNEL void bytes(VIEW(char, x, 1)) {}
        KERNEL void triples(VIEW(Triple, x, 1)) { AT(x, 1).c = 8; })");
    const auto floats = yoke::DeviceArray<float>::full(queue, {6}, 0);
    const auto launch = [&](const char* name, const yoke::Array& x) {
        queue.launch(program.kernel(name), {{1}, {1}}, x);
    };
    CHECK_FAILS(InvalidArgument, "elements are each one float2", launch("pairs", floats));
    CHECK_FAILS(InvalidArgument, "must be an array of int8", launch("bytes", floats));
    CHECK_FAILS(InvalidArgument, "elements are each one", launch("triples", floats));
    launch("pairs", floats.reinterpret(yoke::dtype<std::complex<float>>));
    launch("triples", floats.reinterpret(yoke::dtype<std::array<float, 3>>));
    CHECK(download(floats) == std::vector<float>{0, 0, 0, 7, 0, 8});
}

TEST_CASE("guard mode checks each AT", "[views][guard]") {
    const test::ScopedVariable variable{"YOKE_CHECK", "1"};
    const yoke::Context context{yoke::default_device()};
    const yoke::CommandQueue queue{context};
    const yoke::Kernel move = context.compile(view_source).kernel("move");
    const auto src = yoke::DeviceArray<int>::full(queue, {5, 8}, 3).view(yoke::all, yoke::Slice{2, 6});
    const auto dest = yoke::DeviceArray<int>::full(queue, {4}, 0);
    const auto launch = [&](int row, int column, const yoke::Array& to) {
        queue.launch(move, {{1}, {1}}, row, column, src, to);
    };
    // These are within the buffer, where no zone could see them.
    CHECK_FAILS(Error, "kernel move gave AT an index that is out of range: 4 on axis 1 of argument 3",
                launch(1, 4, dest));
    CHECK_FAILS(Error, "-1 on axis 1 of argument 3", launch(1, -1, dest));
    CHECK_FAILS(Error, "4 on axis 0 of argument 4", launch(4, 0, dest));
    CHECK_FAILS(Error, "0 on axis 0 of argument 4", launch(0, 0, yoke::DeviceArray<int>{context, {0}}));
    launch(3, 3, dest);
    CHECK(dest.get(queue)(3) == 3);
}

TEST_CASE_METHOD(Compiling, "a source keeps its own VIEW, AT and EXTENT", "[views]") {
    CHECK(value_of("#define VIEW(x) (x + 1)\n#ifndef AT\n#define AT(x) (2 * x)\n#endif\n#define VALUE AT(VIEW(3))") ==
          8);
    CHECK(value_of("// A VIEW(a, b, c) of it\n#ifndef EXTENT\n#define EXTENT 4\n#endif\n#define VALUE EXTENT") == 4);
    CHECK(value_of("DEVICE_FN int VIEW(int a, int b, int c) { return a + b + c; }\nDEVICE_FN int AT(int a) { return a; "
                   "}\n#define VALUE VIEW(1, 2, AT(3))") == 6);
    for (const std::string test : {"#ifdef VIEW", "#if defined ( VIEW )", "#ifdef EXTENT"})
        CHECK(value_of("// A VIEW(of it)\n" + test + "\n#define VALUE 1\n#else\n#define VALUE 2\n#endif") == 2);
    CHECK(value_of("enum { VIEW = 2, AT = 3 };\n#define VALUE VIEW * AT * EXTENT", {.defines = {{"EXTENT", 5}}}) == 30);
}
