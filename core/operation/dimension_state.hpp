// What is behind a Dimension handle.
#pragma once

#include <yoke/dimension.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace yoke::detail {

struct SlotState;

/// Padding, with the size and `round` folded into the minimum.
struct Needs {
    std::int64_t minimum = 0;
    std::int64_t alignment = 1;
    std::int64_t hint = 1;
    bool exact = false;
    bool aliased = false;  ///< Slots may read one another's bytes, so none gets padding that it did not ask for.

    /// The smallest padded size that is allowed.
    [[nodiscard]] std::int64_t least() const noexcept;

    /// The same, after the hint.
    [[nodiscard]] std::int64_t preferred() const noexcept;

    [[nodiscard]] bool met_by(std::int64_t padded) const noexcept;

    /// Such as "at least 64 and a multiple of 8".
    [[nodiscard]] std::string to_string() const;
};

/// Linked dimensions form a tree, whose root speaks for them all.
struct DimensionState {
    /// An axis whose padded size sets a stride, as all but the first do.
    struct Use {
        std::weak_ptr<const SlotState> slot;
        std::size_t axis;
    };

    std::int64_t size = 0;
    Needs needs{};
    bool frozen = false;
    std::vector<Use> uses{};
    std::shared_ptr<DimensionState> parent{};
    std::size_t weight = 1;  // The nodes in the tree. The lighter root joins the heavier, which keeps trees shallow.
};

DimensionState& root(const Dimension& dimension) noexcept;

}  // namespace yoke::detail
