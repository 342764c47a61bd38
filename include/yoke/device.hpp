// Finding and choosing devices.
#pragma once

#include <yoke/api.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace yoke {
inline namespace v2 {

namespace detail {
struct DeviceState;
}

/// In order of preference.
enum class DeviceKind : std::uint8_t { gpu, accelerator, cpu };

/// What launches and allocations are checked against.
struct DeviceLimits {
    std::int64_t work_group_size = 0;            ///< Work-items in one work-group.
    std::array<std::int64_t, 3> local_size{};    ///< Work-items along x, y and z of one work-group.
    std::array<std::int64_t, 3> groups{};        ///< Work-groups along x, y and z of one launch.
    std::size_t local_memory = 0;                ///< Bytes for one work-group, static and dynamic together.
    std::size_t allocation = 0;                  ///< Bytes in one buffer.
    std::array<std::int64_t, 3> texture_side{};  ///< Texels along each axis of a texture of 1, 2 or 3 dimensions.
    std::int64_t texture_layers = 0;
    std::size_t argument_bytes = 0;  ///< Of all the arguments of one launch, where an array counts as 8.
    std::int64_t loop_rounds =
        INT64_MAX;  ///< Of all one work-item's loops. Nothing checks a kernel of yours against it.
};

/// How a device gives `Memory::shared`: as coarse-grained SVM, or as fine-grained SVM or CUDA's managed memory.
enum class SharedMemory : std::uint8_t { none, coarse, fine };

/// How a device gives `Memory::mapped`.
struct MappedMemory {
    /// `host` is for a device whose memory is the host's; `vulkan` is device memory that Vulkan maps.
    enum class Kind : std::uint8_t { none, host, vulkan };

    Kind kind = Kind::none;
    std::string reason{};  ///< Why there is none.
};

/// `portable` compiles on every backend. The others get no prelude, and are Unsupported on any backend but their own.
enum class Language : std::uint8_t { portable, cuda, opencl };

/// The features that only some devices have.
struct DeviceCapabilities {
    bool float64 = false;      ///< Kernels can use `double`.
    bool host_memory = false;  ///< The device's memory is the host's.
    bool symbols = false;      ///< `Program::symbol` works.
    bool textures = false;
    SharedMemory shared_memory = SharedMemory::none;
    Language native_language = Language::portable;  ///< What it compiles besides the portable dialect.
    int sub_group_size = 1;  ///< `SUB_GROUP_SIZE` in a kernel compiled with `CompileOptions::sub_groups`.
    bool atomics64 = false;  ///< Kernels can use `atomic_add_64` and its family.
    /// A work-group that has started keeps running while others wait for it, so a kernel may spin on its results.
    bool forward_progress = false;
};

/// The facts about a device that never change.
struct DeviceInfo {
    std::string backend{};  ///< "cuda" or "opencl".
    std::string name{};
    std::string platform{};
    std::string driver_version{};
    /// The same for one card on every backend and in every process: its UUID, or failing that its names and position.
    std::string identity{};
    DeviceKind kind = DeviceKind::gpu;
    int compute_units = 0;
    int simd_group_size = 1;       ///< Work-items that run in step: a warp or a wavefront.
    std::size_t total_memory = 0;  ///< Bytes.
    std::size_t cache_size = 0;    ///< Bytes in the cache of device memory, as the driver reports it.
    DeviceLimits limits{};
    DeviceCapabilities capabilities{};
    /// A function, because finding out may start Vulkan, which programs with no MappedArray should not pay for.
    std::function<MappedMemory()> mapped_memory{};
    std::string unusable_reason{};  ///< Empty, unless the device can be listed but not used.
    std::optional<int> ordinal{};   ///< CUDA's number for it, as other libraries know it. Empty on OpenCL.
    std::string architecture{};     ///< Such as "sm_90". Empty on OpenCL.
};

/// One device as one backend sees it. A card that both backends drive is two devices with one identity.
class YOKE_API Device {
public:
    /// It lasts until the process ends, whatever becomes of this handle.
    YOKE_NOT_DANGLING [[nodiscard]] const DeviceInfo& info() const noexcept;

    /// Bytes that are free now. Where the driver cannot tell, the total less what this process holds through Yoke.
    [[nodiscard]] std::size_t free_memory() const;

    bool operator==(const Device&) const = default;

private:
    friend detail::Access;
    explicit Device(detail::DeviceState& state) noexcept : state_{&state} {}

    detail::DeviceState* state_;
};

/// How the loading of one backend went.
struct BackendStatus {
    std::string name{};
    std::size_t device_count = 0;
    std::vector<std::string> problems{};  ///< Why the backend, or one of its platforms, offers no device.
};

/// Every device of every backend, best first: CUDA's, then other GPUs, accelerators and CPUs. Ignores the environment.
YOKE_API std::vector<Device> devices();

/// Every backend, including those that failed to load.
YOKE_API std::vector<BackendStatus> backends();

/// The best usable device that YOKE_BACKEND, YOKE_DEVICE and `filter` all allow. Throws NoDevice; never falls back.
YOKE_API Device default_device(const std::function<bool(const DeviceInfo&)>& filter = {});

}  // namespace v2
}  // namespace yoke
