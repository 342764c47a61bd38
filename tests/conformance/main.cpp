// The conformance suite: the same tests on every device, or on the one that YOKE_BACKEND and YOKE_DEVICE choose.
#include "support/runner.hpp"
#include "support/system.hpp"

#include <yoke/yoke.hpp>

#include <cstdlib>
#include <iostream>

namespace {

/// The tags of tests that a driver fails through a fault or a limit of its own. docs/drivers.md has the evidence.
std::vector<std::string> excused_tags(const yoke::DeviceInfo& info) {
    if (info.platform == "Portable Computing Language" && info.driver_version.starts_with("6."))
        return {"[local-memory-figure]"};
    if (info.platform != "rusticl" || !info.driver_version.starts_with("22.")) return {};
    return {"[deep-kernels]", "[event-times]",        "[normalised-textures]", "[saturated-bytes]",
            "[subnormals]",   "[widened-comparison]", "[wide-groups]"};
}

int test_chosen_device(int argc, char** argv) {
    const yoke::DeviceInfo& info = yoke::default_device().info();
    std::cout << "Testing " << info.name << " on " << info.backend << '\n';
    const bool gpu = info.kind == yoke::DeviceKind::gpu && info.platform != "Oclgrind";
    std::map<std::string, bool> available{{"[cuda]", info.backend == "cuda"},
                                          {"[opencl]", info.backend == "opencl"},
                                          {"[gpu]", gpu},
                                          {"[failing-calls]", info.backend == "shuffling"},
                                          {"[float64]", info.capabilities.float64},
                                          {"[textures]", info.capabilities.textures},
                                          {"[shared]", info.capabilities.shared_memory != yoke::SharedMemory::none},
                                          {"[mapped]", info.mapped_memory().kind != yoke::MappedMemory::Kind::none},
                                          {"[vulkan]", info.mapped_memory().kind == yoke::MappedMemory::Kind::vulkan}};
    for (const std::string& tag : excused_tags(info)) available[tag] = false;
    return test::run_tests(argc, argv, available);
}

/// Each device gets a process, so that one which is lost does not take the others' results with it.
int test_every_device(int argc, char** argv) {
    std::map<std::string, int> indices;
    int tested = 0;
    int failed = 0;
    for (const yoke::Device& device : yoke::devices()) {
        const yoke::DeviceInfo& info = device.info();
        const std::string choice = info.backend + ":" + std::to_string(indices[info.backend]++);
        if (!info.unusable_reason.empty()) {
            std::cout << "skipped " << info.name << ": " << info.unusable_reason << '\n';
            continue;
        }
        const test::Outcome outcome = test::run({argv, argv + argc}, {{"YOKE_DEVICE", choice}});
        std::cout << outcome.out << outcome.err << std::flush;
        ++tested;
        failed += outcome.status != 0 ? 1 : 0;
    }
    std::cout << tested << " device(s) tested, " << failed << " with failures\n";
    return tested != 0 && failed == 0 ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) try {
    const test::FreshCaches caches;
    const bool chosen = std::getenv("YOKE_BACKEND") != nullptr || std::getenv("YOKE_DEVICE") != nullptr;
    return chosen ? test_chosen_device(argc, argv) : test_every_device(argc, argv);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
