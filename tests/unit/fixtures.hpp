#pragma once

#include "support/catch.hpp"

#include <map>
#include <string>
#include <vector>

namespace test {

inline yoke::Device device_named(const std::string& name) {
    return yoke::default_device([&](const yoke::DeviceInfo& info) { return info.name == name; });
}

/// The variables that make a child process choose PoCL.
inline std::map<std::string, std::string> on_pocl() {
    const yoke::Device pocl = yoke::default_device(
        [](const yoke::DeviceInfo& info) { return info.platform == "Portable Computing Language"; });
    return {{"YOKE_BACKEND", "opencl"}, {"YOKE_DEVICE", pocl.info().name}};
}

/// A device that runs a command only when someone waits for it.
struct Deferred {
    static constexpr int n = 1024;

    yoke::Context context{device_named("Fast Chip")};
    yoke::CommandQueue queue{context};
    yoke::CommandQueue other_queue{context};
    yoke::Program program = context.compile("");

    /// Launches "fill", "add" or "fault" over an array.
    void run(const yoke::CommandQueue& on, const char* kernel, const yoke::Array& array, int value) const {
        on.launch(program.kernel(kernel), {{array.size()}, {1}}, array, value);
    }

    static std::vector<int> all(int value) { return std::vector(n, value); }
};

/// The CUDA backend with the real NVRTC, and a driver that does nothing.
struct FakeCuda {
    yoke::Context context{device_named("Fake GPU")};
    yoke::CommandQueue queue{context};
};

}  // namespace test
