// Compiling for GPUs that are not here, `yoke check`, and `yoke selftest`'s report.
#include "support/catch.hpp"
#include "support/system.hpp"

namespace {

constexpr const char* every_header = R"(
#include <yoke/device/assert.h>
#include <yoke/device/atomic.h>
#include <yoke/device/bits.h>
#include <yoke/device/math.h>
#include <yoke/device/sub_group.h>
#include "size.h"
static_assert(SUB_GROUP_SIZE == EXPECTED, "another size");
DEVICE_FN float mix(float x) { return fast_exp(x); }
KERNEL void modest(GLOBAL int* out, GLOBAL const char4* in, long long x) {
    LOCAL_DECL float sums[SIZE];
    sums[get_local_id(0)] = 0;
    BARRIER();
    local_atomic_add_float(sums + out[1], mix((float)x));
    BARRIER();
    out[0] = sub_group_reduce_add(dot4(in[0], in[get_local_id(0)], round_cast(int, sums[out[2]]))) + (int)bit_reverse(sub_group_ballot(out[3]));
}
// It holds more values than any GPU has registers.
KERNEL REQD_WORK_GROUP_SIZE(256, 1, 1) void greedy(volatile GLOBAL float4* data) {
    float4 held[160];
    data += 160 * get_global_id(0);
    UNROLL for (int i = 0; i < 160; ++i) held[i] = ((GLOBAL float4*)data)[i];
    BARRIER();
    UNROLL for (int i = 0; i < 160; ++i) ((GLOBAL float4*)data)[160 + i] = held[159 - i];
})";

struct Offline {
    Offline() {
        test::write_file(good, every_header);
        test::write_file(folder / "some kernels/size.h", "#define SIZE 80");
        test::write_file(bad, "KERNEL void f(GLOBAL int* out) {\n    *out = missing;\n}");
    }

    void check(const std::string& architecture, int sub_group_size) const {
        CAPTURE(architecture);
        const yoke::OfflineBuild built =
            yoke::compile_offline(good, architecture, {.defines = {{"EXPECTED", sub_group_size}}, .sub_groups = true});
        REQUIRE(built.kernels.size() == 2);
        const yoke::KernelResources& greedy = built.kernels[0];
        const yoke::KernelResources& modest = built.kernels[1];
        CHECK(greedy.name == "greedy");
        CHECK(greedy.spilled_bytes.value() > 0);
        CHECK(greedy.local_memory.value() == 0);
        CHECK(modest.name == "modest");
        CHECK(modest.spilled_bytes.value() == 0);
        CHECK(modest.local_memory.value() == 80 * 4);
        if (modest.registers) CHECK(modest.registers < greedy.registers);
        CHECK_FAILS(CompileError, bad + (architecture.starts_with("sm") ? "(2)" : ":2:"),
                    yoke::compile_offline(bad, architecture));
    }

    static test::Outcome command(std::vector<std::string> words,
                                 const std::map<std::string, std::string>& variables = {}) {
        words.insert(words.begin(), test::built("bin/yoke"));
        return test::run(words, variables);
    }

    test::TemporaryFolder folder;
    std::string good = folder / "some kernels/good.kernel";
    std::string bad = folder / "bad.kernel";
};

}  // namespace

TEST_CASE_METHOD(Offline, "a file compiles for NVIDIA's GPUs with no GPU", "[nvrtc]") {
    check("sm_90", 32);
    check("sm_75", 32);
    CHECK_FAILS(InvalidArgument, "no architecture sm_99", yoke::compile_offline(bad, "sm_99"));
}

TEST_CASE_METHOD(Offline, "a file compiles for AMD's GPUs", "[gfx90a]") {
    check("gfx90a", 64);
    check("gfx1030", 32);
    check("gfx900", 64);
    CHECK_FAILS(InvalidArgument, "no architecture 'gfx1'", yoke::compile_offline(bad, "gfx1"));
    CHECK_FAILS(Unsupported, "is CUDA C++", yoke::compile_offline(bad, "gfx90a", {.language = yoke::Language::cuda}));
}

TEST_CASE_METHOD(Offline, "a file compiles for Intel's GPUs", "[pvc]") {
    check("pvc", 16);
    check("dg2", 8);
    CHECK_FAILS(InvalidArgument, "no architecture 'pcv'", yoke::compile_offline(bad, "pcv"));
}

TEST_CASE_METHOD(Offline, "yoke check prints each kernel's figures, and fails on a spill if it is asked to",
                 "[gfx90a]") {
    const test::Outcome passed = command({"check", "-D", "EXPECTED=64", "--arch", "gfx90a", "--sub-groups", good});
    CHECK(passed.status == 0);
    CHECK_CONTAINS(passed.out, "registers, 0 bytes spilled, 320 bytes of local memory");
    const test::Outcome failed = command({"check", good, "-DEXPECTED", "--arch=gfx90a,gfx1030", "--no-spills"});
    CHECK(failed.status == 1);
    CHECK_CONTAINS(failed.out, "gfx1030: FAILED, as it spills registers");
}

TEST_CASE_METHOD(Offline, "yoke check fails on an error, a missing file, and a missing compiler that was asked for") {
    const test::Outcome wrong = command({"check", bad});
    CHECK(wrong.status == 1);
    CHECK_CONTAINS(wrong.out, "(opencl): FAILED");
    CHECK_CONTAINS(wrong.out, bad + ":2:");
    CHECK_CONTAINS(command({"check", folder / "absent"}).err, "absent: No such file");
    const test::Outcome missing = command({"check", bad, "--arch", "pvc"}, {{"PATH", folder.path()}});
    CHECK(missing.status == 1);
    CHECK_CONTAINS(missing.out, "pvc: FAILED, as there is no ocloc");
}

TEST_CASE_METHOD(Offline, "yoke selftest names the device and what passed") {
    const test::Outcome outcome = command({"selftest", "atomics"}, {{"YOKE_BACKEND", "opencl"}});
    CHECK(outcome.status == 0);
    CHECK_CONTAINS(outcome.out, ", through opencl: ");
    CHECK_CONTAINS(outcome.out, "6 passed   0 failed");
}

TEST_CASE_METHOD(Offline, "yoke selftest fails on a device whose kernels do nothing", "[nvrtc]") {
    test::fs::create_symlink(test::built("doubles/fake-cuda.so"), folder / "libcuda.so.1");
    const char* const libraries = std::getenv("LD_LIBRARY_PATH");
    const std::string path = folder.path() + (libraries != nullptr ? std::string{":"} + libraries : "");
    const test::Outcome outcome = command({"selftest", "reals", "integers", "atomics", "sub-groups"},
                                          {{"YOKE_BACKEND", "cuda"}, {"LD_LIBRARY_PATH", path}});
    CHECK(outcome.status == 1);
    CHECK_CONTAINS(outcome.out, "do not trust: reals, integers, atomics, sub-groups.");
    CHECK(outcome.out.find("cannot compile") == std::string::npos);
}
