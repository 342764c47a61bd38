// `put` and `scatter_add`: a tally whose bins are the elements that the destination spans in its buffer.
#include <yoke/take.hpp>

#include "array/traversal/types.hpp"
#include "base/access.hpp"
#include "expression/indexer.hpp"
#include "expression/promotion.hpp"
#include "support/scratch.hpp"
#include "tally/tally_call.hpp"

#include <yoke/elementwise.hpp>

#include <fmt/core.h>

namespace yoke::kernels {
namespace {

class Scatter {
public:
    Scatter(const char* name, const CommandQueue& queue, const Array& dest, const Expression& indices,
            std::int64_t axis)
        : checks_{name, queue.context()},
          queue_{queue},
          indexer_{name, dest.shape(), checked_operand(checks_, indices), axis,
                   indices.shape().rank() == dest.rank() ? Indexer::Naming::elements : Indexer::Naming::slices} {
        checks_.writable("dest", dest);
        checks_.computable("dest", dest.dtype());
    }

    [[nodiscard]] const Checks& checks() const noexcept { return checks_; }

    [[nodiscard]] Expression checked_values(const Expression& values, DType type) const {
        return checked_operand(checks_, "values", values, type, indexer_.shape());
    }

    /// The values have been checked. If they have another dtype than `dest`, it is worked on as a copy in that one.
    void run(const Array& dest, const Expression& values, Tally::Effect effect) const {
        if (detail::element_count(indexer_.shape()) == 0) return;
        if (values.dtype() == dest.dtype() && is_aligned(dest) && run_unless_read(dest, values, effect)) return;
        const Array copy = eval(queue_, dest, values.dtype());
        run_unless_read(copy, values, effect);
        on(queue_, dest) = copy;
    }

private:
    bool run_unless_read(const Array& dest, const Expression& values, Tally::Effect effect) const {
        const detail::Reach reach = detail::checked_reach(dest.shape(), dest.strides(), dest.dtype());
        const Expression bins =
            where(indexer_.in_range(), indexer_.places_in({dest.shape(), dest.strides(), -reach.low}), -1);
        const Reading reading{queue_,
                              {{"value", bins}, {"weight", values}},
                              indexer_.shape(),
                              {all_axes(), LineShape::Access::any_order}};
        if (reading.reads(dest)) return false;
        const Array spanned{
            dest.buffer(), dest.dtype(), {1, reach.high - reach.low}, {.offset = dest.offset() + reach.low}};
        tally(queue_, reading, {spanned, effect});
        return true;
    }

    Checks checks_;
    CommandQueue queue_;
    Indexer indexer_;
};

}  // namespace
}  // namespace yoke::kernels

namespace yoke {
inline namespace v2 {

void put(const CommandQueue& queue, const Array& dest, const Expression& indices, const Expression& values,
         std::int64_t axis) {
    const kernels::Scatter scatter{"put", queue, dest, indices, axis};
    scatter.run(dest, scatter.checked_values(values, dest.dtype()), kernels::Tally::Effect::puts);
}

void scatter_add(const CommandQueue& queue, const Array& dest, const Expression& indices, const Expression& values,
                 std::int64_t axis) {
    using namespace kernels;
    const Scatter scatter{"scatter_add", queue, dest, indices, axis};
    // As for `+=`.
    if (const DType sum = (cast(0, dest.dtype()) + values).dtype(); !is_same_kind_cast(sum, dest.dtype()))
        scatter.checks().fail(
            fmt::format("the sums are {} and dest is {}: cast the values", sum.name(), dest.dtype().name()));
    const DType total = total_type("scatter_add", queue.context().device().info(), detail::real_type(dest.dtype()));
    if (!is_complex(dest.dtype()))
        return scatter.run(dest, detail::convert(scatter.checked_values(values, dest.dtype()), total),
                           Tally::Effect::adds);

    // The first part's sums must not change what the second reads.
    const Array stored = eval(queue, scatter.checked_values(values, dest.dtype()));
    const Scatter by_parts{"scatter_add", queue, dest, eval(queue, indices), axis};
    by_parts.run(dest.real(), stored.real(), Tally::Effect::adds);
    by_parts.run(dest.imag(), stored.imag(), Tally::Effect::adds);
}

}  // namespace v2
}  // namespace yoke
