#include "conformance/sources.hpp"
#include "support/spaces.hpp"
#include "support/system.hpp"
#include "unit/fixtures.hpp"

#include <complex>

using test::FakeCuda;

TEST_CASE_METHOD(FakeCuda, "NVRTC compiles the built-in transpose in every form", "[nvrtc]") {
    for (const char* type : {"u8", "i16", "f32", "c64", "c128"}) {
        for (const yoke::Shape& shape : {yoke::Shape{512, 512}, {511, 513}, {4000, 3}, {3, 4000}}) {
            const yoke::Array src{context, yoke::DType::parse(type), shape};
            const yoke::Array dest{context, src.dtype(), {shape[1], shape[0]}};
            yoke::Transpose operation{queue, src.dtype(), shape};
            operation.bind("src", src);
            operation.bind("dest", dest);
            const yoke::TuningProblem problem = operation.tuning_problem();
            CHECK_NOTHROW(yoke::transpose(queue, src, dest));
            CHECK_NOTHROW(problem.prepare(test::configurations(problem.space).back())(queue));
        }
    }
}

TEST_CASE_METHOD(FakeCuda, "NVRTC compiles the reductions and percentile5 in every form", "[nvrtc]") {
    for (const char* type : {"i8", "f32", "c128"}) {
        const yoke::DType dtype = yoke::DType::parse(type);
        const yoke::Array square{context, dtype, {99, 99}};
        CHECK_NOTHROW(yoke::transpose(queue, square, square));
        for (const yoke::Shape& shape : {yoke::Shape{300, 1}, {9, 101}, {9, 1000}, {2, 40001}}) {
            CHECK_NOTHROW(yoke::ReduceRows{queue, dtype, shape, yoke::Reduction::sum()}.run());
            CHECK_NOTHROW(yoke::Percentile5{queue, dtype, shape}.run());
        }
    }
    for (const yoke::Summand summand : {yoke::Summand::value, yoke::Summand::magnitude}) {
        CHECK_NOTHROW(yoke::MaskedSum{queue, yoke::dtype<std::complex<float>>, {1000, 100}, summand}.run());
    }
}

TEST_CASE_METHOD(FakeCuda, "NVRTC compiles scans, sorts, histograms and draws", "[nvrtc]") {
    const yoke::DeviceArray<std::int64_t> count{context, {}};
    for (const char* type : {"f16", "f64"}) {
        const yoke::Array x{context, yoke::DType::parse(type), {2, 40000}};
        const yoke::DeviceArray<int> indices{context, x.shape()};
        const auto first = [](const yoke::Array& array) { return array.view(yoke::all, yoke::Slice{0, 9}); };
        CHECK_NOTHROW(yoke::scan(queue, x, x, yoke::Reduction::max(), {.axis = x.dtype().size == 2 ? 0 : 1}));
        CHECK_NOTHROW(yoke::compress(queue, x > 0, x, x.view(0), count));
        CHECK_NOTHROW(yoke::sort_by_key(queue, x, indices, x, indices));
        CHECK_NOTHROW(yoke::sort(queue, first(x), first(x)));
        CHECK_NOTHROW(yoke::top_k(queue, x, first(x), first(indices)));
        CHECK_NOTHROW(yoke::histogram(queue, x, first(x).view(0), {.high = 1, .weights = x}));
    }
    CHECK_NOTHROW(yoke::RandomStream{context, 1}.normal(queue, yoke::DeviceArray<double>{context, {9}}));
}

TEST_CASE_METHOD(FakeCuda, "a tile of transposed bytes fits in local memory beside a column of wider elements",
                 "[nvrtc]") {
    const yoke::DeviceArray<std::uint8_t> bytes{context, {256, 256}};
    const yoke::DeviceArray<std::uint8_t> dest{context, bytes.shape()};
    for (const char* type : {"i16", "f32", "f64"}) {
        const yoke::Array column{context, yoke::DType::parse(type), {256, 1}};
        CHECK_NOTHROW(yoke::on(queue, dest) = where(column > 0, bytes.permute({1, 0}), 0));
    }
}

TEST_CASE_METHOD(FakeCuda, "NVRTC compiles the strided copy in every form", "[nvrtc]") {
    const yoke::Slice stepped{.step = 2};
    for (const char* type : {"u8", "i16", "f32", "c64", "c128"}) {
        for (const yoke::Shape& shape : {yoke::Shape{64, 64}, {3, 64, 64}, {3, 3, 3, 64, 64}}) {
            const yoke::Array src{context, yoke::DType::parse(type), shape};
            const yoke::Array dest{context, src.dtype(), shape};
            yoke::Shape turned;
            std::vector<yoke::Index> every_other(shape.rank(), stepped);
            for (std::int64_t axis = 0; axis < std::ssize(every_other); ++axis) turned.push_back(axis);
            std::vector<std::int64_t> axes{turned.begin(), turned.end()};
            std::swap(axes.rbegin()[0], axes.rbegin()[1]);
            const yoke::Array part = src.view(std::span<const yoke::Index>{every_other});
            CHECK_NOTHROW(part.zero(queue));
            CHECK_NOTHROW(
                queue.copy(part.permute(yoke::Shape{axes}), dest.view(std::span<const yoke::Index>{every_other})));
            CHECK_NOTHROW(queue.copy(src.view(yoke::Slice{.step = -1}), dest));
        }
    }
}

TEST_CASE_METHOD(FakeCuda, "NVRTC compiles the whole dialect, and native CUDA C++, without a warning", "[nvrtc]") {
    for (const char* source : test::dialect_sources) CHECK(context.compile(source).log() == "");
    CHECK(context.compile(test::native_cuda_source, test::native_cuda_options()).log() == "");
}

TEST_CASE_METHOD(FakeCuda, "parameter types are read from mangled names", "[nvrtc]") {
    const yoke::Program program =
        context.compile(R"(
        template <typename A, typename B> struct Pair { A a; B b; };
        template <typename T> struct Traits { using pointer = T*; };
        namespace outer { __global__ void inner(const volatile float* __restrict__, Pair<int, double>, float2) {} }
        template <typename T, int N> __global__ void generic(typename Traits<T>::pointer, T) {}
        __global__ void twice(int) {}
        __global__ void twice(float) {}
        extern "C" __global__ void f(float*, short) {})",
                        {.language = yoke::Language::cuda, .instantiate = {"generic<short, 2>"}});
    struct Pair {
        int a;
        double b;
    };
    const yoke::DeviceArray<float> floats{context, {4}};
    const yoke::DeviceArray<int> ints{context, {4}};
    const auto launch = [&](const char* name, const auto&... arguments) {
        queue.launch(program.kernel(name), {{1}, {1}}, arguments...);
    };
    const std::complex<float> pair_of_floats;
    CHECK_NOTHROW(launch("outer::inner", floats, Pair{}, pair_of_floats));
    CHECK_FAILS(InvalidArgument, "argument 1 must be an array of float32",
                launch("outer::inner", ints, Pair{}, pair_of_floats));
    CHECK_FAILS(InvalidArgument, "Pair<int, double>, of 16 bytes", launch("outer::inner", floats, 1, pair_of_floats));
    CHECK_FAILS(InvalidArgument, "float2", launch("outer::inner", floats, Pair{}, 1.0));
    CHECK_NOTHROW(launch("generic<short,2>", floats, short{1}));
    CHECK_FAILS(InvalidArgument, "int16", launch("generic<short, 2>", floats, 1));
    CHECK_FAILS(InvalidArgument, "overloaded", program.kernel("twice"));
    CHECK_NOTHROW(launch("_Z5twicef", 1.0F));
    CHECK_NOTHROW(launch("f", ints, short{1}));
    CHECK_FAILS(InvalidArgument, "argument 2 must be 2 bytes long", launch("f", ints, 1));
}

TEST_CASE_METHOD(FakeCuda, "NVRTC's messages have the user's file names and lines", "[nvrtc]") {
    const auto compile = [&] {
        return context.compile(
            "\n#include \"lib/a.h\"\n#include \"lib/a.h\"\nint x = wrong;",
            {.name = "mine.cu",
             .includes = {{"lib/a.h", "#pragma once\n#include \"b.h\""}, {"lib/b.h", "\n\n\nbad b;"}}});
    };
    CHECK_FAILS(CompileError, "lib/b.h(4)", compile());
    CHECK_FAILS(CompileError, "mine.cu(4)", compile());
    CHECK_FAILS(CompileError, "2 errors", compile());
}

TEST_CASE_METHOD(FakeCuda, "NVRTC reads only the headers that the cache knows of", "[nvrtc]") {
    const test::TemporaryFolder folder;
    test::write_file(folder / "stray.h", "#error the working directory was searched");
    test::write_file(folder / "a folder/good.h", "#define GOOD 1");
    const test::fs::path previous = test::fs::current_path();
    test::fs::current_path(folder.path());
    CHECK_FAILS(CompileError, "cannot open source file", context.compile("#include \"stray.h\""));
    CHECK_NOTHROW(context.compile("#include \"stray.h\"", {.includes = {{"stray.h", ""}}}));
    for (const std::string& where : {folder / "a folder", std::string{"./a folder"}}) {
        CHECK_NOTHROW(context.compile("#include \"good.h\"\nstatic_assert(GOOD);", {.include_dirs = {where}}));
    }
    test::fs::current_path(previous);
}
