// Devices and contexts.
#include "binding.hpp"

namespace yoke::python {
namespace {

void bind_device_facts(nb::module_& module) {
    bind_enum<DeviceKind>(
        module, "DeviceKind", "In order of preference.",
        {{"gpu", DeviceKind::gpu}, {"accelerator", DeviceKind::accelerator}, {"cpu", DeviceKind::cpu}});
    bind_enum<SharedMemory>(
        module, "SharedMemory", "How a device gives Memory.shared.",
        {{"none", SharedMemory::none}, {"coarse", SharedMemory::coarse}, {"fine", SharedMemory::fine}});
    bind_enum<Language>(module, "Language", "`portable` compiles on every backend, and the others on their own.",
                        {{"portable", Language::portable}, {"cuda", Language::cuda}, {"opencl", Language::opencl}});

    auto mapped = bind_record<MappedMemory>(module, "MappedMemory", "How a device gives Memory.mapped.");
    using Kind = MappedMemory::Kind;
    bind_enum<Kind>(mapped, "Kind", "Where it comes from.",
                    {{"none", Kind::none}, {"host", Kind::host}, {"vulkan", Kind::vulkan}});
    mapped.def_ro("kind", &MappedMemory::kind).def_ro("reason", &MappedMemory::reason, "Why there is none.");

    bind_record<DeviceLimits>(module, "DeviceLimits", "What launches and allocations are checked against.")
        .def_ro("work_group_size", &DeviceLimits::work_group_size)
        .def_ro("local_size", &DeviceLimits::local_size)
        .def_ro("groups", &DeviceLimits::groups)
        .def_ro("local_memory", &DeviceLimits::local_memory)
        .def_ro("allocation", &DeviceLimits::allocation)
        .def_ro("texture_side", &DeviceLimits::texture_side)
        .def_ro("texture_layers", &DeviceLimits::texture_layers)
        .def_ro("argument_bytes", &DeviceLimits::argument_bytes)
        .def_ro("loop_rounds", &DeviceLimits::loop_rounds);
    bind_record<DeviceCapabilities>(module, "DeviceCapabilities", "The features that only some devices have.")
        .def_ro("float64", &DeviceCapabilities::float64)
        .def_ro("host_memory", &DeviceCapabilities::host_memory)
        .def_ro("symbols", &DeviceCapabilities::symbols)
        .def_ro("textures", &DeviceCapabilities::textures)
        .def_ro("shared_memory", &DeviceCapabilities::shared_memory)
        .def_ro("native_language", &DeviceCapabilities::native_language)
        .def_ro("sub_group_size", &DeviceCapabilities::sub_group_size)
        .def_ro("atomics64", &DeviceCapabilities::atomics64)
        .def_ro("forward_progress", &DeviceCapabilities::forward_progress);
    bind_record<DeviceInfo>(module, "DeviceInfo", "The facts about a device that never change.")
        .def_ro("backend", &DeviceInfo::backend)
        .def_ro("name", &DeviceInfo::name)
        .def_ro("platform", &DeviceInfo::platform)
        .def_ro("driver_version", &DeviceInfo::driver_version)
        .def_ro("identity", &DeviceInfo::identity, "The same for one card on every backend.")
        .def_ro("kind", &DeviceInfo::kind)
        .def_ro("compute_units", &DeviceInfo::compute_units)
        .def_ro("simd_group_size", &DeviceInfo::simd_group_size)
        .def_ro("total_memory", &DeviceInfo::total_memory)
        .def_ro("cache_size", &DeviceInfo::cache_size)
        .def_ro("limits", &DeviceInfo::limits)
        .def_ro("capabilities", &DeviceInfo::capabilities)
        .def_ro("unusable_reason", &DeviceInfo::unusable_reason, "Empty, unless the device can be listed but not used.")
        .def_ro("ordinal", &DeviceInfo::ordinal, "CUDA's number for it.")
        .def_ro("architecture", &DeviceInfo::architecture, "Such as 'sm_90'. Empty on OpenCL.")
        .def(
            "mapped_memory", [](const DeviceInfo& info) { return info.mapped_memory(); }, without_gil,
            "Finding out may start Vulkan.");
    bind_record<BackendStatus>(module, "BackendStatus", "How the loading of one backend went.")
        .def_ro("name", &BackendStatus::name)
        .def_ro("device_count", &BackendStatus::device_count)
        .def_ro("problems", &BackendStatus::problems);
}

std::string name_of(const Device& device) {
    return device.info().name + " on " + device.info().backend;
}

std::uintptr_t hash_of(const Device& device) {
    return reinterpret_cast<std::uintptr_t>(&device.info());
}

/// A `with` block in which a context is the thread's current one.
struct CurrentBlock {
    Context context;
    std::shared_ptr<CurrentContext> current{};
};

void bind_contexts(nb::module_& module) {
    bind_enum<Memory>(module, "Memory", "Where an array lives.",
                      {{"device", Memory::device},
                       {"shared", Memory::shared},
                       {"mapped", Memory::mapped},
                       {"pinned", Memory::pinned},
                       {"host", Memory::host}});
    bind_record<PoolUsage>(module, "PoolUsage", "What a pool holds, in bytes.")
        .def_ro("in_use", &PoolUsage::in_use)
        .def_ro("idle", &PoolUsage::idle)
        .def_ro("peak", &PoolUsage::peak)
        .def_ro("blocks", &PoolUsage::blocks)
        .def_ro("driver_allocations", &PoolUsage::driver_allocations);

    nb::class_<Context> contexts(module, "Context",
                                 "A device opened for use. All that is made from it keeps it alive.");
    add_equality<Context>(contexts, [](const Context& context) { return hash_of(context.device()); });
    contexts.def(nb::init<const Device&>(), "device"_a, without_gil)
        .def_prop_ro("device", &Context::device)
        .def("pool_usage", &Context::pool_usage, "memory"_a = Memory::device, without_gil,
             "What the pool for one kind of memory holds.")
        .def(
            "limit_pool",
            [](const Context& context, Memory memory, std::optional<std::size_t> total,
               std::optional<std::size_t> idle) {
                context.limit_pool(memory, {total, idle});
            },
            "memory"_a, nb::kw_only(), "total"_a = nb::none(), "idle"_a = nb::none(), without_gil,
            "Bounds the bytes that a pool holds in all, and those that it keeps for reuse.")
        .def("trim", &Context::trim, without_gil, "Gives the memory that nothing refers to back to the driver.")
        .def("__repr__", [](const Context& context) { return "<yoke.Context for " + name_of(context.device()) + ">"; });

    nb::class_<CurrentBlock>(module, "CurrentContext", "A `with` block in which vendors' libraries find this context.")
        .def(nb::init<Context>(), "context"_a)
        .def("__enter__",
             [](CurrentBlock& block) {
                 if (block.current) throw InvalidArgument{"this CurrentContext is in use: make another"};
                 block.current = std::make_shared<CurrentContext>(block.context);
             })
        .def("__exit__", [](CurrentBlock& block, const nb::args& /*failure*/) { block.current.reset(); });
}

}  // namespace

void bind_devices(nb::module_& module) {
    bind_device_facts(module);
    nb::class_<Device> type(module, "Device", "One device, as one backend sees it.");
    add_equality<Device>(type, hash_of);
    type.def_prop_ro("info", &Device::info, nb::rv_policy::reference)
        .def("free_memory", &Device::free_memory, without_gil, "The bytes that are free now.")
        .def("__repr__", [](const Device& device) { return "<yoke.Device " + name_of(device) + ">"; });
    module.def("devices", &devices, without_gil, "Every device of every backend, best first.");
    module.def("backends", &backends, without_gil, "Every backend, even those that failed to load.");
    module.def(
        "default_device",
        [](const std::optional<std::function<bool(DeviceInfo)>>& filter) {
            return filter ? default_device(*filter) : default_device();
        },
        "filter"_a = nb::none(), without_gil,
        "The best device that YOKE_BACKEND, YOKE_DEVICE and the filter allow. Raises NoDevice; never falls back.");
    bind_contexts(module);
}

}  // namespace yoke::python
