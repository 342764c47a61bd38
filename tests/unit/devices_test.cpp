#include "support/system.hpp"
#include "unit/fixtures.hpp"

#include <dlfcn.h>

namespace {

std::string chosen(const char* backend, const char* device) {
    const test::ScopedVariable backend_variable{"YOKE_BACKEND", backend};
    const test::ScopedVariable device_variable{"YOKE_DEVICE", device};
    return yoke::default_device().info().name;
}

}  // namespace

TEST_CASE("YOKE_BACKEND and YOKE_DEVICE choose the device") {
    CHECK(chosen("deferred", "") == "Fast Chip");
    CHECK(chosen(" Deferred ", "1") == "Odd Chip x1:b");
    CHECK(chosen("deferred", " 2 ") == "Slow Chip");
    CHECK(chosen("", " sLOW chip") == "Slow Chip");
    CHECK(chosen("", "deferred:") == "Fast Chip");
    CHECK(chosen("", "DEFERRED : 2") == "Slow Chip");
    CHECK(chosen("deferred", "deferred:odd") == "Odd Chip x1:b");
    CHECK(chosen("", "x1:b") == "Odd Chip x1:b");
}

TEST_CASE("a choice that cannot be met lists what there is") {
    CHECK_FAILS(NoDevice, "fits YOKE_BACKEND=deferred and YOKE_DEVICE=3", chosen("deferred", "3"));
    CHECK_FAILS(NoDevice, "deferred:2 Slow Chip", chosen("", "no such chip"));
    CHECK_FAILS(NoDevice, "YOKE_BACKEND=metal", chosen("metal", ""));
    CHECK_FAILS(NoDevice, "YOKE_DEVICE=deferred:0", chosen("opencl", "deferred:0"));
    CHECK_FAILS(NoDevice, "YOKE_DEVICE=-1", chosen("deferred", "-1"));
}

TEST_CASE("a filter narrows the environment's choice, and never overrides it") {
    const auto is_cpu = [](const yoke::DeviceInfo& info) { return info.kind == yoke::DeviceKind::cpu; };
    const test::ScopedVariable backend{"YOKE_BACKEND", "deferred"};
    CHECK(yoke::default_device(is_cpu).info().name == "Slow Chip");
    const test::ScopedVariable device{"YOKE_DEVICE", "fast"};
    CHECK_FAILS(NoDevice, "and the program's filter", yoke::default_device(is_cpu));
}

TEST_CASE("CUDA comes before every other backend", "[nvrtc]") {
    CHECK(chosen("", "") == "Fake GPU");
}

TEST_CASE("a plugin that cannot be loaded keeps its reason, and hides no other") {
    const test::TemporaryFolder folder;
    test::write_file(folder / "libyoke-backend-junk.so", "junk");
    test::fs::copy(test::built("doubles/faulty-opencl.so"), folder / "libyoke-backend-other.so");
    const std::string listing =
        test::run_scenario("list-backends", {{"YOKE_BACKEND_PATH", folder.path() + "::" + test::built("doubles")}}).out;
    CHECK_CONTAINS(listing, "junk: cannot load the plugin");
    CHECK_CONTAINS(listing, "it has no symbol yoke_plugin");
    CHECK_CONTAINS(listing, "libyoke-backend-future.so has plugin ABI");
    CHECK_CONTAINS(listing, "deferred device Fast Chip");
}

TEST_CASE("plugins are not looked for in the working directory") {
    const test::Outcome outcome =
        test::run({"env", "-C", test::built("doubles"), test::built("bin/yoke_scenarios"), "list-backends"},
                  {{"YOKE_BACKEND_PATH", ":"}});
    CHECK(outcome.status == 0);
    CHECK(outcome.out.find("Fast Chip") == std::string::npos);
}

TEST_CASE("an empty or faulty OpenCL platform hides no other") {
    const test::TemporaryFolder vendors;
    test::write_file(vendors / "faulty.icd", test::built("doubles/faulty-opencl.so"));
    test::fs::copy("/etc/OpenCL/vendors", vendors.path());
    const std::string listing = test::run_scenario("list-backends", {{"OCL_ICD_VENDORS", vendors.path()}}).out;
    CHECK_CONTAINS(listing, "opencl: the platform Empty: it has no device");
    CHECK_CONTAINS(listing, "opencl: the platform Faulty: OpenCL failed while listing its devices");
    CHECK_CONTAINS(listing, "opencl device ");
}

TEST_CASE("with no OpenCL driver, the reason says what to install") {
    const test::TemporaryFolder vendors;
    CHECK_CONTAINS(
        test::run_scenario("choose-device", {{"OCL_ICD_VENDORS", vendors.path()}, {"YOKE_BACKEND", "opencl"}}).out,
        "no OpenCL driver is installed");
}

TEST_CASE("a CUDA driver that cannot be used gives NoDevice with the reason", "[cuda-headers]") {
    for (const auto& [fault, reason] : {std::pair{"stub", "the toolkit's stub"},
                                        {"no-gpu", "found no GPU"},
                                        {"old-driver", "for CUDA 11.8, and 12.0"}}) {
        const test::Outcome outcome =
            test::run_scenario("choose-device", {{"FAKE_CUDA", fault}, {"YOKE_BACKEND", "cuda"}});
        CHECK_CONTAINS(outcome.out, "NoDevice: no usable device fits YOKE_BACKEND=cuda");
        CHECK_CONTAINS(outcome.out, reason);
        CHECK_CONTAINS(outcome.out, "deferred:0 Fast Chip");
    }
}

TEST_CASE("a card that NVRTC does not support is listed, but never chosen", "[nvrtc]") {
    CHECK_CONTAINS(test::run_scenario("list-backends", {{"FAKE_CUDA", "old-card"}}).out,
                   "Fake GPU no installed NVRTC supports sm_30");
    const test::Outcome outcome = test::run_scenario("choose-device", {{"FAKE_CUDA", "old-card"}});
    CHECK(outcome.status == 0);
    CHECK(outcome.out.find("Fake GPU") == std::string::npos);
}

TEST_CASE("a driver that refuses NVRTC's output is named with both versions", "[nvrtc]") {
    CHECK_CONTAINS(test::run_scenario("compile-and-run", {{"FAKE_CUDA", "refuses-binaries"}}).out,
                   "the driver, for CUDA 12.3, cannot load what NVRTC 1");
}

TEST_CASE("the log is silent unless YOKE_LOG names a level") {
    const auto logged = [](const char* level) {
        return test::run_scenario("choose-device", {{"YOKE_BACKEND", "deferred"}, {"YOKE_LOG", level}}).err;
    };
    CHECK(logged("").empty());
    CHECK(logged("error").empty());
    CHECK_CONTAINS(logged("INFO"), "chose Fast Chip");
    CHECK_CONTAINS(logged("loud"), "YOKE_LOG is 'loud'");
}

TEST_CASE("however far a Vulkan import gets, its descriptor is closed exactly once", "[nvrtc]") {
    // When the fake driver closes one, it opens another in its place.
    CHECK(test::run_scenario("map-memory", {{"FAKE_CUDA", "none"}}).out == "1 more descriptors\n");
    const std::string refused = test::run_scenario("map-memory", {{"FAKE_CUDA", "import-fails"}}).out;
    CHECK_CONTAINS(refused, "while importing Vulkan memory");
    CHECK_CONTAINS(refused, "\n0 more descriptors");
    const std::string unmapped = test::run_scenario("map-memory", {{"FAKE_CUDA", "mapping-fails"}}).out;
    CHECK_CONTAINS(unmapped, "while mapping Vulkan memory");
    CHECK_CONTAINS(unmapped, "\n1 more descriptors");
}

TEST_CASE_METHOD(test::FakeCuda, "a GPU that Vulkan does not have gives no mapped memory, and says why", "[nvrtc]") {
    CHECK(context.device().info().mapped_memory().kind == yoke::MappedMemory::Kind::none);
    CHECK_FAILS(Unsupported, "Vulkan", yoke::MappedArray<int>{context, {1}});
    CHECK(context.pool_usage(yoke::Memory::pinned).peak == 0);
}

TEST_CASE("no CUDA context is left current, from a context's making to its death", "[nvrtc]") {
    void* const driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    const auto pushed = reinterpret_cast<std::size_t (*)()>(dlsym(driver, "fake_cuda_pushed_contexts"));
    {
        const test::FakeCuda cuda;
        const yoke::DeviceArray<int> array{cuda.context, {4}};
        const yoke::Kernel kernel = cuda.context.compile("KERNEL void f(GLOBAL int* p) {}").kernel("f");
        const yoke::Recording recording{cuda.queue, [&] { cuda.queue.launch(kernel, {{1}, {1}}, array); }};
        recording.replay(cuda.queue);
        array.zero(cuda.queue);
        cuda.queue.marker().wait();
        CHECK(pushed() == 0);
        const yoke::CurrentContext current{cuda.context};
        CHECK(pushed() == 1);
    }
    CHECK(pushed() == 0);
}
