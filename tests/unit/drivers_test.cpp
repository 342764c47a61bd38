// What the vendors' specifications allow, and no device at hand does.
#include "cuda/toolkit.hpp"
#include "support/system.hpp"
#include "unit/fixtures.hpp"

#include <algorithm>
#include <bit>

TEST_CASE("results are right on an OpenCL driver that does only what the specification promises") {
    for (const char* scenario : {"write-to-new-buffer", "transform-with-tables", "poll-event", "poll-after-finish",
                                 "time-commands", "add-many-operands"}) {
        const test::Outcome outcome = test::run_scenario(scenario, test::on_pocl());
        CAPTURE(scenario, outcome.out, outcome.err);
        CHECK(outcome.status == 0);
    }
}

TEST_CASE("plugins load into a program that opens the library privately") {
    const test::Outcome outcome =
        test::run({test::built("bin/yoke_private_host"), test::built("doubles/private-module.so")});
    CHECK_CONTAINS(outcome.out, "Portable Computing Language");
}

TEST_CASE("Vulkan memory is not shared across drivers, without the right to export it, or past its heap", "[nvrtc]") {
    const auto mapping = [](const char* fault) {
        return test::run_scenario("map-memory", {{"FAKE_CUDA", "none"}, {"FAKE_VULKAN", fault}}).out;
    };
    CHECK_CONTAINS(mapping("other-driver"), "under another driver");
    CHECK_CONTAINS(mapping("no-export"), "cannot export plain memory");
    CHECK_CONTAINS(mapping("small-heap"), "has only 8 bytes");
}

TEST_CASE("a GPU that shares the host's memory may have what the page cache holds", "[nvrtc]") {
    CHECK(test::run_scenario("allocate-shared", {{"FAKE_CUDA", "integrated"}}).status == 0);
    CHECK_CONTAINS(test::run_scenario("allocate-shared", {{"FAKE_CUDA", "none"}}).out, "cannot allocate");
}

TEST_CASE_METHOD(test::FakeCuda, "virtual memory is adopted across its mappings, but not past its reservation",
                 "[nvrtc]") {
    constexpr std::size_t mebibyte = 1U << 20U;
    const auto adopt = [&](std::size_t address, std::size_t bytes) {
        return yoke::adopt_buffer(context, std::bit_cast<void*>(address), bytes);
    };
    CHECK(adopt(mebibyte + 16, 3 * mebibyte - 16).size() == 3 * mebibyte - 16);
    CHECK_FAILS(InvalidArgument, "memory that has 1048576", adopt(3 * mebibyte, mebibyte + 1));
    CHECK_FAILS(InvalidArgument, "memory that has 2097152", adopt(5 * mebibyte, 3 * mebibyte));
    CHECK_FAILS(InvalidArgument, "is not device memory", adopt(8 * mebibyte, 1));
}

TEST_CASE("NVRTC gets the headers of its own version, or of the nearest in its major version") {
    const test::TemporaryFolder folder;
    const auto install = [&](const std::string& root, int version) {
        test::write_file(folder / root + "/include/cuda_runtime_api.h",
                         "#define CUDART_VERSION  " + std::to_string(version) + '\n');
    };
    const test::ScopedVariable home{"CUDA_HOME", folder / "home"};
    const auto headers = [&] {
        return yoke::cuda::find_toolkit_headers(folder / "pip/cuda_nvrtc/lib/libnvrtc.so", 77040);
    };
    install("home", 78040);
    CHECK(headers().folders.empty());
    install("home", 77060);
    install("pip/cuda_runtime", 77000);
    CHECK(headers().version == 77060);
    install("pip/cuda_runtime", 77040);
    CHECK(headers().folders.at(0) == folder / "pip/cuda_runtime/include");
    CHECK(std::ranges::count(headers().folders, folder / "pip/cuda_cccl/include") == 1);
}
