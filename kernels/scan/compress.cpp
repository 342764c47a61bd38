#include <yoke/scan.hpp>

#include "array/traversal/types.hpp"
#include "embedded/chain_kernel.hpp"
#include "embedded/compress_kernel.hpp"
#include "expression/functions.hpp"
#include "lines/rows.hpp"
#include "scan/chain.hpp"
#include "support/scratch.hpp"

#include <yoke/elementwise.hpp>
#include <yoke/indexing.hpp>
#include <yoke/take.hpp>

#include <fmt/core.h>

namespace yoke::kernels {
namespace {

class CompressCall final : public ChainedCall {
public:
    /// `dest` is dense.
    CompressCall(const Context& context, Reading reading, Array dest, Array count)
        : ChainedCall{context, "yoke.compress", source<embedded::chain_kernel, embedded::compress_kernel>(),
                      std::move(reading)},
          dest_{std::move(dest)},
          count_{std::move(count)} {}

private:
    /// One work-group is then quicker than the launch that clears a chain.
    [[nodiscard]] bool is_short() const noexcept { return length() <= 16384; }

    [[nodiscard]] Config key() const override { return {{"bytes", dest_.dtype().size}, {"short", is_short()}}; }

    [[nodiscard]] std::vector<Config> configs(std::int64_t largest_group) const override {
        std::vector<Config> all;
        const auto add = [&](std::int64_t group, std::int64_t bytes, Chain chain) {
            group = std::min(group, largest_group);
            const std::int64_t packs = held(std::min(bytes, local_memory_budget(device()) / group), dest_.dtype().size);
            add_new(all, {{"GROUP", group},
                          {"TEAM", group},
                          {"AHEAD", ahead(group * packs, dest_.dtype())},
                          {"PACKS", packs},
                          {"CHAIN", static_cast<int>(is_short() ? Chain::none : chain)}});
        };
        if (on_cpu()) add(1, 128, Chain::none);
        for (const Chain chain : {usual_chain(), Chain::twice}) {
            for (const int group : on_cpu() ? std::vector{64} : std::vector{256, 128, 512}) {
                for (const int bytes : on_cpu() ? std::vector{32} : std::vector{128, 64}) add(group, bytes, chain);
            }
        }
        return all;
    }

    [[nodiscard]] Defines defines() const override {
        return {{"Kept", detail::value_type(dest_.dtype())},
                {"STORED(x)", stored_form(dest_.dtype())},
                {"Value", working_type_name(dest_.dtype())},
                {"Number", detail::value_type(count_.dtype())}};
    }

    void enqueue(const CommandQueue& queue, const Config& config, const Kernel& kernel) const override {
        const Work work{1, config.get<std::int64_t>("GROUP") * config.get<std::int64_t>("PACKS"), sizeof(std::int64_t)};
        launch_chain(queue, config, kernel, work, elements_of(dest_), offset_of(dest_), dest_.size(),
                     elements_of(count_), offset_of(count_));
    }

    void add_outputs(TuningProblem& problem) const override {
        problem.outputs = {{count_}, {as_bits(dest_)}};
        problem.in_place.push_back(dest_);
    }

    Array dest_;
    Array count_;
};

void check_count(const Checks& checks, const Array& count, const Array& dest, std::int64_t most) {
    checks.holds_indices("count", count, most);
    if (count.size() != 1) checks.fail("count must have one element, but has the shape " + count.shape().to_string());
    checks.apart("count", count, "dest", dest);
}

/// The operands have been checked, and the values have dest's dtype.
void keep_where(const CommandQueue& queue, const Expression& keep, const Expression& values, const Array& dest,
                const Array& count) {
    const Shape domain = detail::common_shape(keep.shape(), values.shape());
    if (detail::element_count(domain) == 0) return count.zero(queue);
    const Reading reading{
        queue, {{"keep", keep}, {"value", values}}, domain, {all_axes(), LineShape::Access::elements}};
    const auto writable = [&](const Array& array) {
        return array.contiguous() && is_aligned(array) && !reading.reads(array);
    };
    const Array kept = writable(dest) ? dest : eval(queue, dest);
    const Array found = writable(count) ? count : Array{queue.context(), count.dtype(), count.shape()};
    BuiltinCall::run_tunable(queue, std::make_shared<CompressCall>(queue.context(), reading, kept, found));
    if (!writable(dest)) queue.copy(kept, dest);
    if (!writable(count)) queue.copy(found, count);
}

/// Sets the slices of `dest` along an axis to `from_places(the places where the condition holds)`, as far as they go.
void fill_from_places(const CommandQueue& queue, const Expression& keep, const Array& dest, std::size_t axis,
                      const Array& count, const std::function<Expression(const Array& places)>& from_places) {
    const Array places{queue.context(), dtype<std::int64_t>, {dest.shape()[axis]}};
    const Array found{queue.context(), count.dtype(), {}};
    places.zero(queue);
    nonzero(queue, keep, places, found);
    Expression filled = arange(places.size()) < found;
    for (std::size_t later = axis + 1; later != dest.rank(); ++later) filled = expand_dims(filled, -1);
    if (detail::element_count(keep.shape()) != 0) on(queue, dest) = where(filled, from_places(places), dest);
    on(queue, count) = found;
}

}  // namespace
}  // namespace yoke::kernels

namespace yoke {
inline namespace v2 {

void compress(const CommandQueue& queue, const Expression& condition, const Expression& values, const Array& dest,
              const Array& count, const CompressOptions& options) {
    using namespace kernels;
    const Checks checks{"compress", queue.context()};
    checks.writable("dest", dest);
    checks.computable("dest", dest.dtype());
    const Expression keep = checked_operand(checks, detail::convert(condition, dtype<bool>));
    const Expression kept = checked_operand(checks, detail::convert(values, dest.dtype()));
    if (!options.axis) {
        checks.has_rank("dest", dest.shape(), 1);
        check_count(checks, count, dest, detail::element_count(detail::common_shape(keep.shape(), kept.shape())));
        return keep_where(queue, keep, kept, dest, count);
    }

    const std::size_t axis = detail::checked_axis(*options.axis, kept.shape());
    if (keep.shape() != Shape{kept.shape()[axis]}) {
        checks.fail(fmt::format("the condition must have an element for each of the {} slices, but has the shape {}",
                                kept.shape()[axis], keep.shape().to_string()));
    }
    checks.has_rank("dest", dest.shape(), kept.shape().rank());
    checks.matches("dest", dest, dest.dtype(), with_extent(kept.shape(), axis, dest.shape()[axis]));
    check_count(checks, count, dest, kept.shape()[axis]);
    fill_from_places(queue, keep, dest, axis, count,
                     [&](const Array& places) { return take(kept, places, *options.axis); });
}

void nonzero(const CommandQueue& queue, const Expression& condition, const Array& dest, const Array& count) {
    using namespace kernels;
    const Checks checks{"nonzero", queue.context()};
    const Expression keep = checked_operand(checks, detail::convert(condition, dtype<bool>));
    const Shape& shape = keep.shape();
    const Strides strides = detail::row_major_strides(shape);
    checks.holds_indices("dest", dest, detail::element_count(shape) - 1);
    check_count(checks, count, dest, detail::element_count(shape));
    if (dest.rank() == 1)
        return keep_where(queue, keep, detail::convert(detail::places_in({shape, strides}), dest.dtype()), dest, count);

    if (dest.rank() != 2 || dest.shape()[1] != detail::to_int64(shape.rank())) {
        checks.fail(fmt::format("dest must have one axis, or rows of {} indices, but has the shape {}", shape.rank(),
                                dest.shape().to_string()));
    }
    fill_from_places(queue, keep, dest, 0, count, [&](const Array& places) {
        const Expression place = places.view(all, new_axis);
        Expression index = place;
        for (std::size_t axis = 0; axis != shape.rank(); ++axis)
            index = where(arange(shape.rank()) == axis, remainder(place / strides[axis], shape[axis]), index);
        return cast(index, dest.dtype());
    });
}

}  // namespace v2
}  // namespace yoke
