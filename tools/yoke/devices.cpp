// `yoke devices`
#include "commands.hpp"
#include "json.hpp"

#include <yoke/yoke.hpp>

#include <fmt/core.h>

#include <map>
#include <optional>

namespace yoke::tool {
namespace {

struct Listed {
    Device device;
    std::string selector;  // The value of YOKE_DEVICE that chooses it.
    bool is_default;
    std::optional<std::size_t> free_memory;
};

const char* name(DeviceKind kind) {
    return std::array{"gpu", "accelerator", "cpu"}.at(static_cast<std::size_t>(kind));
}

std::map<std::string, bool> capabilities(const DeviceInfo& info) {
    const DeviceCapabilities& has = info.capabilities;
    return {{"atomics64", has.atomics64},     {"float64", has.float64}, {"forward_progress", has.forward_progress},
            {"host_memory", has.host_memory}, {"symbols", has.symbols}, {"textures", has.textures}};
}

const char* name(SharedMemory kind) {
    return std::array{"none", "coarse", "fine"}.at(static_cast<std::size_t>(kind));
}

const char* name(MappedMemory::Kind kind) {
    return std::array{"none", "host", "vulkan"}.at(static_cast<std::size_t>(kind));
}

std::optional<std::size_t> free_memory(const Device& device) {
    try {
        return device.free_memory();
    } catch (const Error&) {
        // Another process may hold the device exclusively. It is still worth listing.
        return std::nullopt;
    }
}

std::vector<Listed> survey() {
    std::optional<Device> chosen;
    try {
        chosen = default_device();
    } catch (const NoDevice&) {
        // The list, with no default in it, shows why.
    }
    std::vector<Listed> listed;
    std::map<std::string, int> counts;
    for (const Device& device : devices()) {
        const std::string& backend = device.info().backend;
        listed.push_back(
            {device, fmt::format("{}:{}", backend, counts[backend]++), device == chosen, free_memory(device)});
    }
    return listed;
}

Json to_json(const Listed& entry) {
    const DeviceInfo& info = entry.device.info();
    return {{"selector", entry.selector},
            {"default", entry.is_default},
            {"backend", info.backend},
            {"name", info.name},
            {"platform", info.platform},
            {"driver_version", info.driver_version},
            {"identity", info.identity},
            {"kind", name(info.kind)},
            {"compute_units", info.compute_units},
            {"simd_group_size", info.simd_group_size},
            {"sub_group_size", info.capabilities.sub_group_size},
            {"total_memory", info.total_memory},
            {"free_memory", entry.free_memory ? Json(*entry.free_memory) : Json()},
            {"cache_size", info.cache_size},
            {"limits",
             {{"work_group_size", info.limits.work_group_size},
              {"local_size", info.limits.local_size},
              {"groups", info.limits.groups},
              {"local_memory", info.limits.local_memory},
              {"allocation", info.limits.allocation},
              {"texture_side", info.limits.texture_side},
              {"texture_layers", info.limits.texture_layers}}},
            {"capabilities", capabilities(info)},
            {"shared_memory", name(info.capabilities.shared_memory)},
            {"mapped_memory", {{"kind", name(info.mapped_memory().kind)}, {"reason", info.mapped_memory().reason}}},
            {"unusable_reason", info.unusable_reason}};
}

void print_as_json(const std::vector<Listed>& listed) {
    Json report{{"devices", Json::array()}, {"backends", Json::array()}};
    for (const Listed& entry : listed) report["devices"].push_back(to_json(entry));
    for (const BackendStatus& backend : backends()) {
        report["backends"].push_back(
            {{"name", backend.name}, {"device_count", backend.device_count}, {"problems", backend.problems}});
    }
    print_json(report);
}

std::string gibibytes(std::size_t bytes) {
    return fmt::format("{:.1f} GiB", static_cast<double>(bytes) / (1U << 30U));
}

void print_as_text(const std::vector<Listed>& listed) {
    for (const Listed& entry : listed) {
        const DeviceInfo& info = entry.device.info();
        fmt::print("{:<10}{}{}\n", entry.selector, info.name, entry.is_default ? "  (default)" : "");
        const auto detail = [](const std::string& text) { fmt::print("{:<10}{}\n", "", text); };
        detail(fmt::format("{}, {}, driver {}", name(info.kind), info.platform, info.driver_version));
        detail(fmt::format("{}{}, {} compute units, SIMD group of {}, sub-group of {}", gibibytes(info.total_memory),
                           entry.free_memory ? " (" + gibibytes(*entry.free_memory) + " free)" : "", info.compute_units,
                           info.simd_group_size, info.capabilities.sub_group_size));
        std::string has;
        for (const auto& [capability, present] : capabilities(info)) has += present ? " " + capability : "";
        if (!has.empty()) detail("has:" + has);
        const MappedMemory mapped = info.mapped_memory();
        detail(fmt::format("shared memory: {}; mapped memory: {}{}", name(info.capabilities.shared_memory),
                           name(mapped.kind), mapped.reason.empty() ? "" : " (" + mapped.reason + ")"));
        if (info.limits.loop_rounds != INT64_MAX)
            detail(fmt::format("a kernel's loops end, with no error, after {} rounds", info.limits.loop_rounds));
        if (!info.unusable_reason.empty()) detail("unusable: " + info.unusable_reason);
    }
    for (const BackendStatus& backend : backends()) {
        for (const std::string& problem : backend.problems) {
            fmt::print("{:<10}{}{}\n", backend.name, backend.device_count == 0 ? "missing: " : "", problem);
        }
    }
    if (std::ranges::none_of(listed, &Listed::is_default)) {
        fmt::print("There is no default: no usable device fits YOKE_BACKEND and YOKE_DEVICE.\n");
    }
}

}  // namespace

int list_devices(bool json) {
    (json ? print_as_json : print_as_text)(survey());
    return 0;
}

}  // namespace yoke::tool
