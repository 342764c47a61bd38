#include "conformance/fixture.hpp"
#include "support/system.hpp"

#include <complex>
#include <cstdlib>
#include <future>
#include <new>

namespace {

thread_local std::size_t heap_allocations = 0;

struct Settings {
    float gain;
    std::int32_t bias;
    std::int64_t count;
};

enum class Sign { plus, minus };

struct Launching : OnDevice {
    yoke::Program program = context.compile(R"(
        typedef float real;
        typedef struct { float gain; int bias; int64_t count; } Settings;
        typedef enum { plus, minus } Sign;
        KERNEL void saxpy(GLOBAL float* y, GLOBAL const float* x, float a, int n) {
            const int i = get_global_id(0);
            if (i < n) y[i] += x ? a * x[i] : a;
        }
        KERNEL void configured(GLOBAL real* out, Settings s, real extra, Sign sign, float2 z) {
            out[0] = (sign == minus ? -1 : 1) * (s.gain + s.bias + s.count + extra + z.y);
        }
        KERNEL void pointees(GLOBAL void* a, GLOBAL char* b, GLOBAL Settings* c, GLOBAL float2* d, GLOBAL uint8_t* e) {}
        KERNEL void local_user(LOCAL_PARAMETER(float, scratch)) {}
        KERNEL REQD_WORK_GROUP_SIZE(8, 2, 1) void fixed() {})");
    yoke::Kernel saxpy = program.kernel("saxpy");
    yoke::DeviceArray<float> floats = upload(std::vector(8, 1.0F));
    yoke::DeviceArray<int> ints{context, {8}};

    template <typename... Arguments>
    void launch(const char* name, const Arguments&... arguments) const {
        queue.launch(program.kernel(name), {{1}, {1}}, arguments...);
    }

    void launch_over(const yoke::Grid& grid) const { queue.launch(saxpy, grid, floats, floats, 1.0F, 0); }
};

}  // namespace

[[gnu::noinline, gnu::visibility("default")]] void* operator new(std::size_t size) {
    ++heap_allocations;
    void* memory = std::malloc(size);
    if (memory == nullptr) throw std::bad_alloc{};
    return memory;
}
// A sanitizer's own version of this would not call the one above.
[[gnu::noinline, gnu::visibility("default")]] void* operator new(std::size_t size,
                                                                 const std::nothrow_t& /*tag*/) noexcept {
    ++heap_allocations;
    return std::malloc(size);
}
[[gnu::noinline, gnu::visibility("default")]] void operator delete(void* memory) noexcept {
    std::free(memory);
}
[[gnu::noinline, gnu::visibility("default")]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}

TEST_CASE_METHOD(Launching, "a kernel computes on an odd size, and stops at the end") {
    constexpr int n = 1237;
    const std::vector<float> x = random.values<float>(n + 1);
    std::vector<float> y = random.values<float>(n + 1);
    const auto result = upload(y);
    queue.launch(saxpy, yoke::cover({n}, {group_for(saxpy)}), result, upload(x), 2.0F, n);
    for (std::size_t i = 0; i < n; ++i) y[i] += 2 * x[i];
    CHECK(download(result) == y);
}

TEST_CASE_METHOD(Launching, "structs, typedefs, enums and complex numbers pass by value") {
    launch("configured", floats, Settings{0.5F, 2, 30}, 400.0F, Sign::minus, std::complex{0.0F, 5000.0F});
    CHECK(download(floats)[0] == -5432.5F);
}

TEST_CASE_METHOD(Launching, "raw buffers, null, empty arrays and lists made at run time are arguments") {
    launch("saxpy", floats.buffer(), nullptr, 2.0F, 1);
    launch("saxpy", floats, yoke::DeviceArray<float>{context, {0}}, 4.0F, 1);
    const float a = 8;
    const int n = 1;
    queue.launch(saxpy, {{1}, {1}}, std::vector<yoke::Argument>{floats, floats, {yoke::dtype<float>, &a}, n});
    CHECK(download(floats)[0] == 63);
}

TEST_CASE_METHOD(Launching, "a wrong argument is refused, by kernel and position") {
    CHECK_FAILS(InvalidArgument, "kernel saxpy takes 4 arguments, but got 3: argument 4",
                launch("saxpy", floats, floats, 1.0F));
    CHECK_FAILS(InvalidArgument, "but got 5", launch("saxpy", floats, floats, 1.0F, 1, 1));
    CHECK_FAILS(InvalidArgument, "but got 5", launch("saxpy", floats, floats, 1.0F, 1, yoke::LocalMemory{4}));
    CHECK_FAILS(InvalidArgument, "kernel saxpy: argument 3", launch("saxpy", floats, floats, 3.0, 1));
    CHECK_FAILS(InvalidArgument, "type float32, but is a value of type int32", launch("saxpy", floats, floats, 3, 1));
    CHECK_FAILS(InvalidArgument, "but is a value of type uint32", launch("saxpy", floats, floats, 3.0F, 1U));
    CHECK_FAILS(InvalidArgument, "an array of float32, but is a value of type int64",
                launch("saxpy", floats, 8L, 3.0F, 1));
    CHECK_FAILS(InvalidArgument, "but is an array of float32", launch("saxpy", floats, floats, floats, 1));
    CHECK_FAILS(InvalidArgument, "but is an array of int32", launch("saxpy", floats, ints, 3.0F, 1));
    CHECK_FAILS(InvalidArgument, "but is LocalMemory", launch("saxpy", floats, yoke::LocalMemory{4}, 3.0F, 1));
    CHECK_FAILS(InvalidArgument, "must be LocalMemory", launch("local_user", floats));
    CHECK_FAILS(InvalidArgument, "pinned memory",
                launch("saxpy", floats, yoke::HostArray<float>{context, {8}}, 3.0F, 1));
    CHECK(download(floats) == std::vector(8, 1.0F));
}

TEST_CASE_METHOD(Launching, "checks see through typedefs, and know the size of a struct") {
    const std::complex<float> z;
    CHECK_FAILS(InvalidArgument, "an array of float32", launch("configured", ints, Settings{}, 1.0F, Sign::plus, z));
    CHECK_FAILS(InvalidArgument, "of 16 bytes, but is a struct of 12",
                launch("configured", floats, std::array{1, 2, 3}, 1.0F, Sign::plus, z));
    CHECK_FAILS(InvalidArgument, "type float32", launch("configured", floats, Settings{}, 1, Sign::plus, z));
    CHECK_FAILS(InvalidArgument, "float2", launch("configured", floats, Settings{}, 1.0F, Sign::plus, 1.0));
}

TEST_CASE_METHOD(Launching, "void, char and structs take any array, and a vector its element or its complex") {
    const yoke::DeviceArray<std::complex<float>> complexes{context, {4}};
    const yoke::DeviceArray<bool> flags{context, {4}};
    CHECK_NOTHROW(launch("pointees", ints, floats, complexes, complexes, flags));
    CHECK_NOTHROW(launch("pointees", flags, ints, floats, floats, nullptr));
    CHECK_FAILS(InvalidArgument, "argument 4", launch("pointees", ints, ints, ints, ints, flags));
    CHECK_FAILS(InvalidArgument, "argument 5", launch("pointees", ints, ints, ints, floats, ints));
    CHECK_FAILS(InvalidArgument, "complex64", launch("saxpy", floats, complexes, 3.0F, 1));
}

TEST_CASE_METHOD(Launching, "a view is an argument only if it starts at the base and keeps the strides") {
    CHECK_NOTHROW(launch("saxpy", floats.view(yoke::Slice{0, 4}), nullptr, 0.0F, 1));
    CHECK_FAILS(InvalidArgument, "pass its buffer()", launch("saxpy", floats.view(yoke::Slice{1}), nullptr, 0.0F, 1));
    CHECK_FAILS(InvalidArgument, "pass its buffer()",
                launch("saxpy", floats.view(yoke::Slice{.step = 2}), nullptr, 0.0F, 1));
}

TEST_CASE_METHOD(Launching, "another context's array or kernel is refused") {
    const yoke::Context other{context.device()};
    CHECK_FAILS(InvalidArgument, "belongs to another context",
                launch("saxpy", floats, yoke::DeviceArray<float>{other, {8}}, 3.0F, 1));
    CHECK_FAILS(InvalidArgument, "kernel saxpy belongs to another context",
                yoke::CommandQueue{other}.launch(saxpy, {{1}, {1}}, floats, floats, 3.0F, 1));
}

TEST_CASE_METHOD(Launching, "a grid is checked against the device and the kernel") {
    const yoke::DeviceLimits& limits = info.limits;
    CHECK_FAILS(InvalidArgument, "in x, the local size 64 does not divide the global size 100",
                launch_over({{100}, {64}}));
    CHECK_FAILS(InvalidArgument, "the local size in y is 0", launch_over({{1, 1}, {1, 0}}));
    CHECK_FAILS(InvalidArgument, "the global size in z is -4", launch_over({{1, 1, -4}, {1}}));
    CHECK_FAILS(InvalidArgument, "work-groups in y, and the limit is " + std::to_string(limits.groups[1]),
                launch_over({{1, limits.groups[1] + 1}, {1}}));
    CHECK_FAILS(InvalidArgument, "work-groups in x", launch_over({{(1LL << 32) + 1}, {1}}));
    CHECK_FAILS(InvalidArgument, "the limit for this kernel",
                launch_over({{limits.local_size[0], 2}, {limits.local_size[0], 2}}));
    CHECK_FAILS(InvalidArgument, "bytes of local memory",
                launch("local_user", yoke::LocalMemory{limits.local_memory + 1}));
    CHECK_FAILS(InvalidArgument, "bytes of local memory", launch("local_user", yoke::LocalMemory{SIZE_MAX}));
    CHECK_FAILS(InvalidArgument, "the source requires", launch("fixed"));
    CHECK_NOTHROW(queue.launch(program.kernel("fixed"), {{8, 2}, {8, 2}}));
}

TEST_CASE_METHOD(Launching, "a small kernel runs in the device's largest work-group", "[wide-groups]") {
    const std::int64_t largest = info.limits.work_group_size;
    CHECK_NOTHROW(launch_over({{largest}, {largest}}));
}

TEST_CASE_METHOD(Launching, "an empty grid does nothing") {
    queue.launch(saxpy, yoke::cover({8, 0}, {8}), floats, floats, 1.0F, 8);
    CHECK(download(floats) == std::vector(8, 1.0F));
}

TEST_CASE_METHOD(Launching, "threads launch one kernel with different arguments", "[threads]") {
    constexpr int launches = 300;
    const auto accumulate = [&](float step) {
        const yoke::CommandQueue own{context};
        const yoke::DeviceArray<float> sums{context, {64}};
        sums.zero(own);
        for (int i = 0; i < launches; ++i) own.launch(saxpy, {{64}, {group_for(saxpy)}}, sums, nullptr, step, 64);
        return sums.get(own).to_vector() == std::vector(64, step * launches);
    };
    std::array<std::future<bool>, 8> threads;
    float step = 0;
    for (auto& thread : threads) thread = std::async(std::launch::async, accumulate, ++step);
    for (auto& thread : threads) CHECK(thread.get());
}

TEST_CASE("a launch allocates nothing on the heap", "[allocations]") {
    const test::ScopedVariable unguarded{"YOKE_CHECK", "0"};
    const yoke::Context context{yoke::default_device()};
    const yoke::CommandQueue queue{context};
    const yoke::Kernel kernel =
        context.compile("KERNEL void f(GLOBAL float* y, GLOBAL const float* x, float a, int n) {}").kernel("f");
    const yoke::DeviceArray<float> floats{context, {8}};
    const auto launch = [&] { queue.launch(kernel, {{8}, {8}}, floats, floats, 1.0F, 0); };
    launch();
    const std::size_t before = heap_allocations;
    for (int i = 0; i < 100; ++i) launch();
    const std::size_t after = heap_allocations;
    CHECK(after == before);

    // The count does see into the library.
    static_cast<void>(queue.marker());
    CHECK(heap_allocations > after);
}

DEVICE_TEST("a kernel that needs many registers refuses a large work-group, and the queue lives on",
            "[gpu][driver-errors]") {
    const yoke::Kernel hungry = context
                                    .compile(R"(KERNEL void hungry(volatile GLOBAL float* data) {
        float held[200];
        UNROLL for (int i = 0; i < 200; ++i) held[i] = data[i * 1024 + get_global_id(0)];
        UNROLL for (int i = 0; i < 200; ++i) data[i * 1024 + get_global_id(0)] = held[199 - i] + 1;
    })")
                                    .kernel("hungry");
    const auto data = upload(std::vector(200 * 1024, 1.0F));
    const std::int64_t most = info.limits.work_group_size;
    REQUIRE(hungry.info().max_work_group_size < most);
    CHECK_FAILS(InvalidArgument, "the limit for this kernel", queue.launch(hungry, {{1024}, {most}}, data));
    queue.launch(hungry, {{1024}, {64}}, data);
    CHECK((download(data) == std::vector(200 * 1024, 2.0F)));
}

DEVICE_TEST("a launch takes any view that is dense from its buffer's base") {
    const yoke::Kernel kernel =
        context.compile("KERNEL void f(GLOBAL int* p) { p[get_global_id(0)] = get_global_id(0); }").kernel("f");
    const yoke::DeviceArray<int> whole{context, {2, 1, 3}};
    const yoke::Slice backwards{.step = -1};
    for (const auto& view : {whole.view(yoke::all, 0), whole.permute({1, 0, 2}), whole.view(yoke::all, backwards)}) {
        whole.zero(queue);
        queue.launch(kernel, {{6}, {3}}, view);
        CHECK(download(view) == std::vector{0, 1, 2, 3, 4, 5});
    }
}

DEVICE_TEST("a weak number becomes its parameter's type, if it fits") {
    using yoke::Argument;
    const yoke::Kernel kernel = context
                                    .compile(R"(
        KERNEL void mix(GLOBAL float* out, uchar byte, float real, float2 pair, ulong wide) {
            out[0] = byte, out[1] = real, out[2] = pair.y, out[3] = (float)(wide >> 62);
        })")
                                    .kernel("mix");
    const auto out = poisoned<float>(4);
    const auto launch = [&](auto byte, auto real, auto pair) {
        queue.launch(kernel, {{1}, {1}}, out, Argument::weak(byte), Argument::weak(real), Argument::weak(pair),
                     Argument::weak(UINT64_MAX));
    };
    const std::complex pair{1.0, -2.5};
    launch(255, 7, pair);
    CHECK(download(out) == std::vector<float>{255, 7, -2.5F, 3});
    yoke::Recording{queue, [&] { launch(true, 0.1, pair); }}.replay(queue);
    CHECK(download(out) == std::vector<float>{1, 0.1F, -2.5F, 3});

    CHECK_FAILS(InvalidArgument, "must be a value of type uint8, but is the integer 256", launch(256, 0, pair));
    CHECK_FAILS(InvalidArgument, "the integer -1", launch(-1, 0, pair));
    CHECK_FAILS(InvalidArgument, "the floating-point number 2", launch(2.0, 0, pair));
    CHECK_FAILS(InvalidArgument, "the floating-point number 1e+300", launch(0, 1e300, pair));
    CHECK_FAILS(InvalidArgument, "argument 3", launch(0, pair, pair));
    CHECK_FAILS(InvalidArgument, "argument 4", launch(0, 0, 1.0));

    const std::vector<yoke::KernelParameter>& parameters = kernel.info().parameters;
    REQUIRE(parameters.size() == 5);
    CHECK((parameters[0].is_array && !parameters[0].read_only && !parameters[1].is_array));
    CHECK(parameters[1].dtype == yoke::dtype<std::uint8_t>);
    CHECK(parameters[3].type == "float2");
}
