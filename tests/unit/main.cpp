// The tests that need no real device. They use the deferred backend, and NVRTC behind a fake CUDA driver.
#include "support/runner.hpp"
#include "support/system.hpp"

#include <yoke/yoke.hpp>

#include <dlfcn.h>
#include <sched.h>

#include <algorithm>

namespace {

bool can_compile_for(const char* architecture) {
    const test::TemporaryFolder folder;
    test::write_file(folder / "empty.kernel", "KERNEL void nothing(int x) {}");
    try {
        return !yoke::compile_offline(folder / "empty.kernel", architecture).kernels.empty();
    } catch (const yoke::Unsupported&) {
        return false;
    }
}

}  // namespace

int main(int argc, char** argv) {
    const test::FreshCaches caches;
    const test::ScopedVariable path{"YOKE_BACKEND_PATH", test::built("doubles")};
    const test::ScopedVariable backend{"YOKE_BACKEND", std::nullopt};
    const test::ScopedVariable device{"YOKE_DEVICE", std::nullopt};
    const test::ScopedVariable pool{"YOKE_POOL", std::nullopt};
    const test::ScopedVariable check{"YOKE_CHECK", std::nullopt};
    const test::ScopedVariable trace{"YOKE_TRACE", std::nullopt};
    const test::ScopedVariable log{"YOKE_LOG", std::nullopt};

    // Once loaded, it answers to the real driver's name.
    const bool cuda = dlopen(test::built("doubles/fake-cuda.so").c_str(), RTLD_NOW) != nullptr;
    const bool nvrtc = std::ranges::any_of(yoke::devices(), [](const yoke::Device& found) {
        return found.info().backend == "cuda" && found.info().unusable_reason.empty();
    });
    cpu_set_t cores;
    const bool several_cores = sched_getaffinity(0, sizeof cores, &cores) == 0 && CPU_COUNT(&cores) > 1;
    return test::run_tests(argc, argv,
                           {{"[several-cores]", several_cores},
                            {"[cuda-headers]", cuda},
                            {"[nvrtc]", nvrtc},
                            {"[gfx90a]", can_compile_for("gfx90a")},
                            {"[pvc]", can_compile_for("pvc")}});
}
