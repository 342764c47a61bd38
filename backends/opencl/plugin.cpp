#include "backend/plugin.hpp"

#include "base/fail.hpp"
#include "opencl/device.hpp"
#include "opencl/offline.hpp"

namespace yoke::opencl {
namespace {

void add_devices(const cl::Platform& platform, backend::Enumeration& found) {
    std::vector<cl::Device> devices;
    const cl_int status = platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    if (status != CL_DEVICE_NOT_FOUND) check(status, "listing its devices");
    if (devices.empty()) fail<Error>("it has no device");
    for (std::size_t i = 0; i < devices.size(); ++i) {
        found.devices.push_back(std::make_unique<Device>(platform, devices[i], i));
    }
}

backend::Enumeration enumerate() {
    std::vector<cl::Platform> platforms;
    const cl_int status = cl::Platform::get(&platforms);
    if (status != CL_PLATFORM_NOT_FOUND_KHR) check(status, "listing platforms");
    if (platforms.empty()) fail<Error>("no OpenCL driver is installed; PoCL (pocl-opencl-icd) runs on any CPU");

    backend::Enumeration found;
    for (const cl::Platform& platform : platforms) {
        std::string name = "with no name";
        try {
            name = query<std::string>(platform, CL_PLATFORM_NAME);
            add_devices(platform, found);
        } catch (const Error& error) {
            found.problems.push_back(fmt::format("the platform {}: {}", name, error.what()));
        }
    }
    return found;
}

}  // namespace
}  // namespace yoke::opencl

const yoke::backend::Plugin yoke_plugin{.abi = yoke::backend::abi,
                                        .priority = 0,
                                        .enumerate = yoke::opencl::enumerate,
                                        .open_offline_compiler = yoke::opencl::open_offline_compiler,
                                        .sample_architectures = "gfx90a gfx1030 pvc dg2"};
