// Each backend's own language and binaries.
#include "conformance/fixture.hpp"
#include "conformance/sources.hpp"
#include "conformance/vendor.hpp"

#include <complex>

namespace {

constexpr std::string_view store_ptx = R"(// .entry commented(.param .u8 out) {}
.version 7.0
.target sm_50
.address_size 64
.visible .entry store(.param .u64 out, .param .u32 value) {
    .reg .u64 %address;
    .reg .u32 %value;
    ld.param.u64 %address, [out];
    ld.param.u32 %value, [value];
    st.u32 [%address], %value;
    ret;
})";

std::span<const std::byte> bytes_of(std::string_view text) {
    return std::as_bytes(std::span{text});
}

std::string make_cubin(const char* source, int architecture) {
    const auto nvrtc = [](const char* name, auto... arguments) {
        REQUIRE(test::call({"libnvrtc.so.14", "libnvrtc.so.13", "libnvrtc.so.12"}, name, arguments...) == 0);
    };
    const std::string flag = "-arch=sm_" + std::to_string(architecture);
    const char* flags = flag.c_str();
    void* program = nullptr;
    std::size_t size = 0;
    nvrtc("nvrtcCreateProgram", &program, source, "a.cu", 0, nullptr, nullptr);
    nvrtc("nvrtcCompileProgram", program, 1, &flags);
    nvrtc("nvrtcGetCUBINSize", program, &size);
    std::string cubin(size, '\0');
    nvrtc("nvrtcGetCUBIN", program, cubin.data());
    nvrtc("nvrtcDestroyProgram", &program);
    return cubin;
}

void* current_cuda_context() {
    void* context = nullptr;
    REQUIRE(test::call({"libcuda.so.1"}, "cuCtxGetCurrent", &context) == 0);
    return context;
}

}  // namespace

DEVICE_TEST("native OpenCL C compiles unchanged, and CUDA's things are Unsupported", "[opencl]") {
    const yoke::Program program = context.compile(R"(
        typedef int KERNEL, int32_t;
        __kernel void swap(__global float4* data, __local float4* spare, float scale) {
            spare[0] = data[0].wzyx;
            data[0] = spare[0] * scale;
        })",
                                                  {.language = yoke::Language::opencl});
    const auto data = upload(std::vector{1.0F, 2.0F, 3.0F, 4.0F});
    queue.launch(program.kernel("swap"), {{1}, {1}}, data, yoke::LocalMemory{16}, 2.0F);
    CHECK(download(data) == std::vector{8.0F, 6.0F, 4.0F, 2.0F});

    CHECK_FAILS(Unsupported, "CUDA C++", context.compile("", {.language = yoke::Language::cuda}));
    CHECK_FAILS(Unsupported, "cubin or PTX", context.load(bytes_of(store_ptx)));
    CHECK_FAILS(Unsupported, "CONSTANT parameter", program.symbol("table"));
}

DEVICE_TEST("native CUDA C++: templates, halves, tensor cores, inline PTX and symbols", "[cuda]") {
    CHECK_FAILS(Unsupported, "OpenCL C", context.compile("", {.language = yoke::Language::opencl}));
    const yoke::Program program = context.compile(test::native_cuda_source, test::native_cuda_options());

    const auto ints = upload(std::vector{1, -2});
    queue.launch(program.kernel("scale<int, 3>"), {{2}, {2}}, ints);
    CHECK(download(ints) == std::vector{3, -6});

    const std::vector weights{1.0F, 2.0F, 4.0F, 8.0F};
    const std::vector<float> values = random.values<float>(32);
    const auto data = upload(values);
    yoke::DeviceArray<float>{program.symbol("weights"), {4}}.set(queue, weights);
    queue.launch(program.kernel("weigh"), {{32}, {32}}, data, yoke::LocalMemory{128});
    std::vector<float> expected(32);
    for (std::size_t i = 0; i < 32; ++i) expected[i] = values[31 - i] * weights[i % 4];
    CHECK(download(data) == expected);

    std::vector<float> matrix(256);
    for (float& value : matrix) value = static_cast<float>(random.between(-9, 9));
    const yoke::Array halves{context, yoke::DType::parse("float16"), {256}};
    const auto product = poisoned<float>(256);
    queue.launch(program.kernel("to_half"), {{256}, {256}}, upload(matrix), halves);
    queue.launch(program.kernel("square"), {{32}, {32}}, halves, product);
    expected.assign(256, 0);
    for (std::size_t i = 0; i < 256; ++i) {
        for (std::size_t k = 0; k < 16; ++k) expected[i] += matrix[i / 16 * 16 + k] * matrix[k * 16 + i % 16];
    }
    CHECK(download(product) == expected);
}

DEVICE_TEST("PTX loads, and its launches are checked by size", "[cuda]") {
    const yoke::Program program = context.load(bytes_of(store_ptx));
    const auto out = poisoned<int>(1);
    queue.launch(program.kernel("store"), {{1}, {1}}, out, 42);
    CHECK(download(out)[0] == 42);
    CHECK_FAILS(InvalidArgument, "must be 4 bytes long", queue.launch(program.kernel("store"), {{1}, {1}}, out, 42.0));
    CHECK_FAILS(InvalidArgument, "it has store", program.kernel("commented"));
    CHECK_FAILS(InvalidArgument, "neither a cubin nor PTX", context.load(bytes_of("junk")));
}

DEVICE_TEST("a cubin loads, and a truncated one is refused", "[cuda]") {
    const auto out = poisoned<int>(1);
    queue.launch(context.compile("KERNEL void f(int* out) { *out = __CUDA_ARCH__ / 10; }").kernel("f"), {{1}, {1}},
                 out);
    const std::string cubin =
        make_cubin("__global__ void store(int* out, short value) { *out = value; }", download(out)[0]);
    const yoke::Kernel store = context.load(bytes_of(cubin)).kernel("store");
    queue.launch(store, {{1}, {1}}, out, short{42});
    CHECK(download(out)[0] == 42);
    CHECK_FAILS(InvalidArgument, "int16", queue.launch(store, {{1}, {1}}, out, 42));
    CHECK_FAILS(InvalidArgument, "truncated", context.load(bytes_of(cubin).first(cubin.size() - 1)));
}

DEVICE_TEST("what the driver refuses gets a clear error", "[cuda][driver-errors]") {
    CHECK_FAILS(CompileError, "cannot load the binary", context.load(bytes_of(store_ptx).first(store_ptx.size() - 20)));
    CHECK_FAILS(InvalidArgument, "variable 'absent'", context.load(bytes_of(store_ptx)).symbol("absent"));
}

DEVICE_TEST("the thread's current CUDA context is the same after each call", "[cuda]") {
    const auto exercise = [&](void* expected) {
        const yoke::CommandQueue own{context};
        CHECK(current_cuda_context() == expected);
        const auto out = poisoned<unsigned>(100'000);
        CHECK(current_cuda_context() == expected);
        own.launch(spinner(), {{1}, {1}}, out, 1);
        CHECK(current_cuda_context() == expected);
        yoke::Recording{own, [&] { out.zero(own); }}.replay(own);
        yoke::Texture{context, {yoke::dtype<unsigned>}, {100}}.set(own, out.view(yoke::Slice{0, 100}));
        const auto signal = yoke::DeviceArray<std::complex<float>>::full(own, {64}, 1.0F);
        yoke::fft(own, signal, signal);
        if (info.mapped_memory().kind != yoke::MappedMemory::Kind::none) yoke::MappedArray<int>{context, {4}};
        static_cast<void>(yoke::Context{context.device()});
        CHECK(current_cuda_context() == expected);
        own.marker().wait();
        context.trim();
        CHECK(context.device().free_memory() > 0);
        CHECK(current_cuda_context() == expected);
    };
    exercise(nullptr);

    void* applications = nullptr;
    REQUIRE(test::call({"libcuda.so.1"}, "cuCtxCreate_v2", &applications, 0U, 0) == 0);
    exercise(applications);
    {
        const yoke::CurrentContext current{context};
        CHECK(current_cuda_context() != applications);
        CHECK(current_cuda_context() != nullptr);
    }
    CHECK(current_cuda_context() == applications);
    CHECK(test::call({"libcuda.so.1"}, "cuCtxDestroy_v2", applications) == 0);
}
