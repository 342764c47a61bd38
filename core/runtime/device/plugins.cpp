#include "runtime/device/plugins.hpp"

#include "base/fail.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "runtime/device/process.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <map>
#include <mutex>
#include <set>

namespace yoke::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view module_prefix = "libyoke-backend-";

const fs::path& library_folder() {
    static const auto* const folder = [] {
        Dl_info library{};
        dladdr(reinterpret_cast<void*>(&library_folder), &library);
        std::error_code ignored;
        return new fs::path{fs::canonical(library.dli_fname, ignored).parent_path()};
    }();
    return *folder;
}

// The loader's name for this library may be relative, so resolve it before the program can change directory.
[[maybe_unused]] const fs::path& folder_at_load = library_folder();

struct Registry {
    std::vector<std::string> folders;
    std::map<std::string, fs::path> modules;
    std::vector<std::string> names;
    std::mutex mutex;
    std::map<std::string, LoadedBackend> loaded;

    Registry() {
        for (const std::string& folder : split(environment("YOKE_BACKEND_PATH"), ":")) {
            std::error_code ignored;
            folders.push_back(fs::absolute(folder, ignored));
        }
        folders.push_back(library_folder());
        std::set<std::string> known{YOKE_STANDARD_BACKENDS};
        for (const std::string& folder : folders) {
            std::error_code unreadable;
            for (const fs::directory_entry& entry : fs::directory_iterator{folder, unreadable}) {
                const fs::path& file = entry.path();
                const std::string stem = file.stem();
                if (file.extension() != ".so" || !stem.starts_with(module_prefix)) continue;
                const std::string name = to_lower(stem.substr(module_prefix.size()));
                modules.try_emplace(name, file);
                known.insert(name);
            }
        }
        names.assign(known.begin(), known.end());
    }
};

Registry& registry() {
    static auto* const instance = new Registry;
    return *instance;
}

const backend::Plugin& open_plugin(const std::string& name) {
    const auto module = registry().modules.find(name);
    if (module == registry().modules.end()) {
        fail<Error>("there is no {}{}.so in {}; a backend is built only where its toolkit's headers are installed",
                    module_prefix, name, join(registry().folders, " or "));
    }
    const std::string path = module->second;
    void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) fail<Error>("cannot load the plugin: {}", dlerror());
    const auto* plugin = static_cast<const backend::Plugin*>(dlsym(library, "yoke_plugin"));
    if (plugin == nullptr) fail<Error>("{} is not a Yoke plugin: it has no symbol yoke_plugin", path);
    if (plugin->abi != backend::abi) {
        fail<Error>("{} has plugin ABI {}, and this library needs {}", path, plugin->abi, backend::abi);
    }
    return *plugin;
}

void enumerate(const std::string& name, LoadedBackend& loaded) {
    const backend::Plugin& plugin = open_plugin(name);
    backend::Enumeration found = plugin.enumerate();
    loaded.problems = std::move(found.problems);
    for (std::unique_ptr<backend::Device>& device : found.devices) {
        try {
            DeviceInfo info = device->describe();
            info.backend = name;
            loaded.devices.emplace_back(std::move(device), std::move(info), plugin.priority);
        } catch (const std::exception& error) {
            loaded.problems.push_back(fmt::format("cannot query a device: {}", error.what()));
        }
    }
    if (loaded.devices.empty() && loaded.problems.empty()) loaded.problems.emplace_back("the driver found no device");
}

}  // namespace

DeviceState::DeviceState(std::unique_ptr<backend::Device> device, DeviceInfo description, int backend_priority)
    : driver{std::move(device)}, info{std::move(description)}, priority{backend_priority} {
    info.mapped_memory = [this] {
        require_unforked();
        std::call_once(probe_, [this] { mapped_memory_ = driver->mapped_memory(); });
        return mapped_memory_;
    };
}

const std::vector<std::string>& backend_names() {
    return registry().names;
}

std::vector<const backend::Plugin*> loadable_plugins() {
    std::vector<const backend::Plugin*> plugins;
    for (const std::string& name : backend_names()) {
        try {
            plugins.push_back(&open_plugin(name));
        } catch (const Error& error) {
            log(Level::info, "backend {}: {}", name, error.what());
        }
    }
    return plugins;
}

LoadedBackend& load_backend(const std::string& name) {
    require_unforked();
    watch_for_fork();
    const std::scoped_lock lock{registry().mutex};
    const auto [entry, first_use] = registry().loaded.try_emplace(name);
    LoadedBackend& loaded = entry->second;
    if (first_use) {
        try {
            enumerate(name, loaded);
        } catch (const std::exception& error) {
            loaded.problems.emplace_back(error.what());
        }
        log(Level::debug, "backend {}: {} device(s)", name, loaded.devices.size());
        for (const std::string& problem : loaded.problems) log(Level::info, "backend {}: {}", name, problem);
    }
    return loaded;
}

}  // namespace yoke::detail
