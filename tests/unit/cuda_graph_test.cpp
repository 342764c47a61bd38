// The graphs that the CUDA backend asks the driver for. In their edges, ~ marks a kernel that starts early.
#include "support/system.hpp"
#include "unit/fixtures.hpp"

#include <dlfcn.h>

namespace {

struct Capturing : test::FakeCuda {
    yoke::DeviceArray<float> a{context, {4096}};
    yoke::DeviceArray<float> b{context, {4096}};

    [[nodiscard]] std::string graph_of(const std::function<void()>& work) const {
        yoke::Recording{queue, work}.replay(queue);
        void* const driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
        return reinterpret_cast<const char* (*)()>(dlsym(driver, "fake_cuda_last_graph"))();
    }

    [[nodiscard]] std::string graph_of_two(const yoke::Kernel& kernel) const {
        return graph_of([&] {
            for (int i = 0; i != 2; ++i) queue.launch(kernel, {{32}, {32}}, a, b);
        });
    }

    [[nodiscard]] yoke::Kernel assigning(const std::string& value, const std::string& before = "",
                                         const yoke::CompileOptions& options = {}) const {
        return context
            .compile(before +
                         "\nKERNEL REQD_WORK_GROUP_SIZE(32, 1, 1) void k(GLOBAL float* RESTRICT x,"
                         "GLOBAL const float* RESTRICT y) { const size_t i = get_global_id(0); x[i] = " +
                         value + "; }",
                     options)
            .kernel("k");
    }
};

}  // namespace

TEST_CASE_METHOD(Capturing, "a CUDA graph branches where commands share no memory", "[recording][nvrtc]") {
    const yoke::HostArray<float> pinned{context, {4096}};
    CHECK(graph_of([&] {
              queue.copy(pinned, a);
              b.zero(queue);
              yoke::on(queue, b) += 1.0F;
              yoke::on(queue, a) += b;
              queue.copy(b, pinned);
          }) == "1>2 0>3 2>3 0>4 2>4");
}

TEST_CASE_METHOD(Capturing, "a command of several driver calls stays in order within a CUDA graph",
                 "[recording][nvrtc]") {
    // A box has three axes, so each step along a fourth is a call of its own.
    const yoke::HostArray<float> pinned{context, {2, 2, 2, 1 << 18}};
    const yoke::DeviceArray<float> padded{context, {2, 2, 2, 1 << 18}, {.padded_shape = {2, 3, 3, (1 << 18) + 4}}};
    CHECK(graph_of([&] {
              queue.copy(pinned, padded);
              a.zero(queue);
              queue.zero(padded.buffer());
          }) == "0>1 1>3");
}

TEST_CASE_METHOD(Capturing, "small kernels start early, and large ones do not", "[recording][nvrtc]") {
    const auto twice_each = [&](const yoke::Array& x, const yoke::Array& y) {
        return graph_of([&] {
            for (const yoke::Array& each : {x, y, x, y}) yoke::on(queue, each) += 1.0F;
        });
    };
    CHECK(twice_each(a, b) == "0~2 1~3");
    CHECK(twice_each(yoke::DeviceArray<float>{context, {1 << 20}}, b) == "0>2 1~3");
}

TEST_CASE_METHOD(Capturing, "each kind of built-in can start early", "[recording][nvrtc]") {
    const yoke::RandomStream stream{context, 1};
    CHECK(graph_of([&] {
              stream.uniform(queue, a);
              yoke::transpose(queue, a.reshape({64, 64}), b.reshape({64, 64}));
              yoke::scan(queue, b.reshape({64, 64}), a.reshape({64, 64}), yoke::Reduction::sum());
              yoke::sort(queue, a.reshape({64, 64}), b.reshape({64, 64}));
              yoke::on(queue, a.view(yoke::Slice{0, 64})) = yoke::sum(b.reshape({64, 64}), {1});
          }) == "0~1 0~2 2~3 3~4 4~5");
}

TEST_CASE_METHOD(Capturing, "a user's kernel starts early only if that is safe", "[recording][nvrtc]") {
    CHECK(graph_of_two(assigning("y[i]")) == "0~1");
    CHECK(graph_of_two(assigning("__ldg(y + i)")) == "0>1");
    CHECK(graph_of_two(assigning("y[i] * scale[i]", "CONSTANT_DECL float scale[32] = {2};")) == "0>1");
    CHECK(graph_of_two(assigning("++calls", "__device__ float calls;")) == "0>1");
    CHECK(graph_of_two(context
                           .compile("__global__ void k(float* x, const float* y) { *x = *y; }",
                                    {.language = yoke::Language::cuda})
                           .kernel("k")) == "0>1");
}

TEST_CASE_METHOD(Capturing, "a kernel is not compiled again from a header that has changed", "[recording][nvrtc]") {
    const test::TemporaryFolder folder;
    test::write_file(folder / "scale.h", "#define SCALE 2");
    const auto compile = [&] {
        return assigning("SCALE * y[i]", "#include \"scale.h\"", {.include_dirs = {folder.path()}});
    };
    const yoke::Kernel kernel = compile();
    test::write_file(folder / "scale.h", "#define SCALE 3");
    CHECK(graph_of_two(kernel) == "0>1");
    CHECK(graph_of_two(compile()) == "0~1");
}
