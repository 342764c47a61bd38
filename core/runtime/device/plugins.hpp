// Finding and loading backends.
#pragma once

#include "backend/plugin.hpp"

#include <yoke/device.hpp>

#include <atomic>
#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace yoke::detail {

struct DeviceState {
    DeviceState(std::unique_ptr<backend::Device> device, DeviceInfo description, int backend_priority);

    std::unique_ptr<backend::Device> driver;
    DeviceInfo info;
    int priority;
    std::atomic<std::size_t> allocated = 0;  ///< Device memory that all contexts hold.
    std::atomic<bool> exit_handler_registered = false;

private:
    std::once_flag probe_;
    MappedMemory mapped_memory_;
};

struct LoadedBackend {
    std::list<DeviceState> devices;
    std::vector<std::string> problems;
};

/// The standard backends, present or not, and any other on the search path. Loads none of them.
const std::vector<std::string>& backend_names();

/// Starts no driver.
std::vector<const backend::Plugin*> loadable_plugins();

/// Loads a backend on the first call, so that choosing one does not start the other's driver. It is never unloaded.
LoadedBackend& load_backend(const std::string& name);

}  // namespace yoke::detail
