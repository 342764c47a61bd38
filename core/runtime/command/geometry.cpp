#include "runtime/command/geometry.hpp"

#include "base/fail.hpp"
#include "base/rounding.hpp"

namespace yoke {
inline namespace v2 {
namespace {

using Triple = std::array<std::int64_t, 3>;

constexpr std::array axis_names{'x', 'y', 'z'};

Triple triple(const LaunchSize& size) noexcept {
    return {size.x, size.y, size.z};
}

}  // namespace

Grid cover(const LaunchSize& items, const LaunchSize& local) {
    const auto covered = [](std::int64_t count, std::int64_t group) {
        if (count < 0 || group < 1 || count > INT64_MAX - group) {
            fail("cannot cover {} work-items with work-groups of {}", count, group);
        }
        return round_up(count, group);
    };
    return {{covered(items.x, local.x), covered(items.y, local.y), covered(items.z, local.z)}, local};
}

}  // namespace v2
}  // namespace yoke

namespace yoke::detail {

backend::Launch check_geometry(const Grid& grid, const LoadedKernel& kernel, const DeviceLimits& limits) {
    const std::string& name = kernel.info.name;
    const Triple global = triple(grid.global);
    const Triple local = triple(grid.local);
    backend::Launch launch{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (local[axis] < 1 || local[axis] > limits.local_size[axis]) {
            fail("kernel {}: the local size in {} is {}, and must be from 1 to {}", name, axis_names[axis], local[axis],
                 limits.local_size[axis]);
        }
        if (global[axis] < 0) fail("kernel {}: the global size in {} is {}", name, axis_names[axis], global[axis]);
        if (global[axis] % local[axis] != 0) {
            fail("kernel {}: in {}, the local size {} does not divide the global size {}; yoke::cover rounds up", name,
                 axis_names[axis], local[axis], global[axis]);
        }
        const std::int64_t groups = global[axis] / local[axis];
        if (groups > limits.groups[axis]) {
            fail("kernel {}: there are {} work-groups in {}, and the limit is {}", name, groups, axis_names[axis],
                 limits.groups[axis]);
        }
        launch.groups[axis] = static_cast<std::size_t>(groups);
        launch.local[axis] = static_cast<std::size_t>(local[axis]);
    }

    const std::int64_t items = local[0] * local[1] * local[2];
    if (const auto& required = kernel.limits.required_local_size; required && *required != local) {
        fail("kernel {}: the local size is {} x {} x {}, and the source requires {} x {} x {}", name, local[0],
             local[1], local[2], (*required)[0], (*required)[1], (*required)[2]);
    }
    if (const std::int64_t required = kernel.signature->required_group_size; required != 0 && required != items) {
        fail("kernel {}: a work-group has {} work-items, and the source requires {}", name, items, required);
    }
    const std::int64_t most =
        kernel.limits.work_group_size_is_exact ? kernel.limits.work_group_size : limits.work_group_size;
    if (items > most) {
        fail("kernel {}: a work-group has {} work-items, and the limit for this kernel is {}", name, items, most);
    }
    return launch;
}

}  // namespace yoke::detail
