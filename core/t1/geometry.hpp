// The size of a launch, in either dialect.
#pragma once

#include "t1/field.hpp"
#include "t1/formula.hpp"

#include <yoke/launch.hpp>

#include <array>
#include <cstdint>
#include <vector>

namespace yoke::t1 {

struct Geometry {
    /// What an axis's `extent` counts. Work-items are rounded up to whole work-groups, and a `problem` is split among
    /// work-groups by the divisors.
    enum class Unit : std::uint8_t { work_items, work_groups, problem };

    struct Axis {
        LocatedExpression local{Expression{"1"}};
        LocatedExpression extent{Expression{"1"}};
        std::vector<LocatedExpression> divisors{};
    };

    Unit unit = Unit::work_items;
    std::array<Axis, 3> axes{};

    /// Throws InvalidArgument.
    [[nodiscard]] Grid grid(const Scope& scope) const;
};

/// `sample` has every name that the sizes may use. Throws InvalidArgument.
Geometry read_geometry(const Field& kernel, Language language, const Scope& sample);

}  // namespace yoke::t1
