// The kernels that Yoke compiles for its own calls.
#pragma once

#include "base/rounding.hpp"

#include <yoke/context.hpp>

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

namespace yoke::detail {

/// As `Context::memoize`, but `trim` lets go of the kernel: a program may make new formulas without end.
Kernel own_kernel(const Context& context, std::string_view key, const std::function<Kernel()>& build);

bool is_guarded(const Context& context) noexcept;

struct LoadedKernel;

/// Refers to such a kernel without keeping it, or its context, alive.
class WeakKernel {
public:
    explicit WeakKernel(const Kernel& kernel);

    /// Empty if it has gone. `context` is the one that it was compiled for, or else that one has gone too.
    [[nodiscard]] std::optional<Kernel> lock(const Context& context) const;

private:
    std::weak_ptr<LoadedKernel> loaded_;
};

/// Whether the device is faster with a few work-items that loop for long than with a GPU's many, and lets them.
inline bool prefers_long_loops(const DeviceInfo& device) noexcept {
    return device.kind == DeviceKind::cpu && device.limits.loop_rounds == INT64_MAX;
}

/// GPUs with narrow sub-groups have about 128 registers for each work-item, which is half what the others allow.
inline bool has_few_registers(const DeviceInfo& device) noexcept {
    return device.kind != DeviceKind::cpu && device.capabilities.sub_group_size < 32;
}

/// The driver's limit on this kernel's work-groups, if its source requires larger ones.
std::optional<std::int64_t> limit_below_required_group(const Kernel& kernel) noexcept;

/// The kernel of a stored winner, which may be another device's. Empty if it does not compile or does not fit this one.
std::optional<Kernel> build_if_it_fits(const DeviceInfo& device, const std::function<Kernel()>& build);

/// A driver may allow a kernel smaller work-groups than it allows the device, and says so only once it has compiled it.
/// `build(largest)` gives a kernel for work-groups of at most `largest`, which is a power of two. It is called again
/// with a smaller one until the kernel fits.
template <typename Build>
Kernel build_to_fit(const DeviceLimits& limits, const Build& build) {
    for (std::int64_t largest = power_of_two_below(std::min(limits.work_group_size, limits.local_size[0]));;) {
        Kernel kernel = build(largest);
        const std::int64_t limit = limit_below_required_group(kernel).value_or(largest);
        if (limit >= largest) return kernel;
        largest = power_of_two_below(limit);
    }
}

}  // namespace yoke::detail
