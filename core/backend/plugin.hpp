// The entry into a backend: a module named libyoke-backend-NAME.so that defines `yoke_plugin`.
#pragma once

#include "backend/compiler.hpp"
#include "backend/device.hpp"

#include <yoke/api.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace yoke::backend {

/// Raised with every change to the classes in this folder.
inline constexpr std::uint32_t abi = 2;

struct Enumeration {
    std::vector<std::unique_ptr<Device>> devices;
    std::vector<std::string> problems;  ///< Why a platform or a device is left out.
};

struct Plugin {
    std::uint32_t abi;  ///< Stays first, so that any version of core can read it.
    int priority;       ///< The devices of a backend with a higher one are preferred.
    /// Called at most once. It throws if the driver is absent.
    Enumeration (*enumerate)();
    /// Null for an architecture that is another backend's. It throws Unsupported if the compiler is not installed.
    std::unique_ptr<OfflineCompiler> (*open_offline_compiler)(const std::string& architecture) = nullptr;
    const char* sample_architectures = "";  ///< With spaces between them.
};

}  // namespace yoke::backend

extern "C" YOKE_API const yoke::backend::Plugin yoke_plugin;
