#include "t1/geometry.hpp"

#include "t1/located.hpp"

#include <algorithm>

namespace yoke::t1 {
namespace {

using Unit = Geometry::Unit;

constexpr std::array axis_names{"X", "Y", "Z"};
constexpr std::array block_size_names{"block_size_x", "block_size_y", "block_size_z"};

/// A misspelt name is better found now than once for each candidate.
LocatedExpression read_checked(const Field& field, const Scope& sample) {
    LocatedExpression formula = field.formula();
    static_cast<void>(formula.inputs(sample));
    return formula;
}

void read_axes(const Field& sizes, const Scope& sample, LocatedExpression Geometry::Axis::*member, Geometry& geometry) {
    for (std::size_t axis = 0; axis < axis_names.size(); ++axis) {
        const Field size = sizes[axis_names[axis]];
        if (size) geometry.axes[axis].*member = read_checked(size, sample);
    }
}

Geometry read_with_problem_size(const Field& kernel, const Scope& sample) {
    Geometry geometry{Unit::problem};
    // Where these parameters exist, LocalSize is often wrong.
    if (std::ranges::none_of(block_size_names, [&](const char* name) { return sample.contains(name); })) {
        read_axes(kernel["LocalSize"].required(), sample, &Geometry::Axis::local, geometry);
    }
    const std::vector<Field> extents = kernel["ProblemSize"].items();
    if (extents.empty() || extents.size() > axis_names.size()) kernel["ProblemSize"].reject("must have 1 to 3 sizes");
    for (std::size_t i = 0; i < axis_names.size(); ++i) {
        Geometry::Axis& axis = geometry.axes[i];
        if (sample.contains(block_size_names[i])) axis.local = {Expression{block_size_names[i]}, kernel.place()};
        if (i < extents.size()) axis.extent = read_checked(extents[i], sample);
        for (const Field& divisor : kernel[fmt::format("GridDiv{}", axis_names[i])].items()) {
            axis.divisors.push_back(read_checked(divisor, sample));
        }
        if (axis.divisors.empty()) axis.divisors.push_back(axis.local);
    }
    return geometry;
}

std::int64_t global_size(const Geometry::Axis& axis, Unit unit, std::int64_t local, const Scope& scope) {
    std::int64_t count = axis.extent.size(scope, 1);
    if (unit == Unit::work_items) count = (count - 1) / local + 1;
    // Rounding up after each divisor gives the same as dividing by their product, which could overflow.
    for (const LocatedExpression& divisor : axis.divisors) count = (count - 1) / divisor.size(scope, 1) + 1;
    if (__builtin_mul_overflow(count, local, &count)) fail("{}: the launch is too large", axis.extent.place);
    return count;
}

}  // namespace

Grid Geometry::grid(const Scope& scope) const {
    const LaunchSize local{axes[0].local.size(scope, 1), axes[1].local.size(scope, 1), axes[2].local.size(scope, 1)};
    return {{global_size(axes[0], unit, local.x, scope), global_size(axes[1], unit, local.y, scope),
             global_size(axes[2], unit, local.z, scope)},
            local};
}

Geometry read_geometry(const Field& kernel, Language language, const Scope& sample) {
    if (kernel["ProblemSize"]) return read_with_problem_size(kernel, sample);
    const Field type = kernel["GlobalSizeType"];
    const bool counts_groups = type ? type.choice({"OpenCL", "CUDA", "Vulkan"}) != 0 : language == Language::cuda;
    Geometry geometry{counts_groups ? Unit::work_groups : Unit::work_items};
    read_axes(kernel["LocalSize"].required(), sample, &Geometry::Axis::local, geometry);
    read_axes(kernel["GlobalSize"].required(), sample, &Geometry::Axis::extent, geometry);
    return geometry;
}

}  // namespace yoke::t1
