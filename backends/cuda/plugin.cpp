#include "backend/plugin.hpp"

#include "cuda/device.hpp"
#include "cuda/driver.hpp"
#include "cuda/offline.hpp"

#include <yoke/error.hpp>

namespace yoke::cuda {
namespace {

backend::Enumeration enumerate() {
    start_driver();
    int count = 0;
    check(cu.DeviceGetCount(&count), "counting devices");
    backend::Enumeration found;
    for (int ordinal = 0; ordinal < count; ++ordinal) {
        try {
            found.devices.push_back(std::make_unique<Device>(ordinal));
        } catch (const Error& error) {
            found.problems.push_back("device " + std::to_string(ordinal) + ": " + error.what());
        }
    }
    return found;
}

}  // namespace
}  // namespace yoke::cuda

const yoke::backend::Plugin yoke_plugin{.abi = yoke::backend::abi,
                                        .priority = 1,
                                        .enumerate = yoke::cuda::enumerate,
                                        .open_offline_compiler = yoke::cuda::open_offline_compiler,
                                        .sample_architectures = "sm_90"};
