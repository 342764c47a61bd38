// A reduction, as its kernels take it.
#pragma once

#include "support/checks.hpp"

#include <yoke/program.hpp>
#include <yoke/reduce.hpp>

#include <string>

namespace yoke {
inline namespace v2 {
namespace detail {

/// The texts are the defines of fold.kernel.
struct Fold {
    /// Throws InvalidArgument if the reduction has no meaning for these elements.
    static Fold of(const Reduction& reduction, DType element, const kernels::Checks& checks);

    /// For combining partial results.
    [[nodiscard]] Fold of_totals() const { return {total, total, combine, identity}; }

    [[nodiscard]] Defines defines() const;

    /// Tells apart folds whose code differs.
    [[nodiscard]] std::string signature() const;

    DType element;
    DType total;
    std::string combine;
    std::string identity;
    std::string term = "x";
    bool needs_elements = false;  ///< The identity is only a stand-in, and no result.
};

}  // namespace detail
}  // namespace v2
}  // namespace yoke

namespace yoke::kernels {
using detail::Fold;
}
