// The tests that need no real device. They use the deferred backend, and NVRTC behind a fake CUDA driver.
#include "support/runner.hpp"
#include "support/system.hpp"

#include <yoke/yoke.hpp>

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>

int main(int argc, char** argv) {
    const test::TemporaryFolder caches;
    const test::ScopedVariable cache{"YOKE_CACHE_DIR", caches / "yoke"};
    const test::ScopedVariable store{"YOKE_TUNE_DB", caches / "tuning.db"};
    const test::ScopedVariable mode{"YOKE_TUNE", std::nullopt};
    const char* pocl_folder = std::getenv("POCL_CACHE_DIR");
    const test::ScopedVariable pocl_cache{"POCL_CACHE_DIR", pocl_folder != nullptr ? pocl_folder : caches / "pocl"};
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
    return test::run_tests(argc, argv, {{"[cuda-headers]", cuda}, {"[nvrtc]", nvrtc}});
}
