#include "fft/transform.hpp"

#include "array/aliasing.hpp"
#include "base/access.hpp"
#include "embedded/mirror_kernel.hpp"
#include "fft/plans.hpp"
#include "runtime/command/queue_state.hpp"
#include "runtime/memory/buffer_state.hpp"
#include "runtime/program/own_kernels.hpp"

#include <yoke/launch.hpp>

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

namespace yoke::detail {
namespace {

using backend::FftKind;

// A larger batch goes in pieces. That bounds the temporaries, and keeps within what the libraries do for every length.
constexpr std::int64_t max_piece = std::int64_t{1} << 27U;

/// Pieces of `step` along a batch's axis.
struct Cut {
    std::size_t axis;
    std::int64_t step;
};

std::optional<Cut> find_cut(const Shape& shape, std::size_t axes) {
    const std::int64_t size = element_count(shape);
    for (std::size_t axis = 0; size > max_piece && axis + axes < shape.rank(); ++axis) {
        if (shape[axis] == 1) continue;
        // An even step keeps the pieces of a real array aligned.
        const std::int64_t step = max_piece / (size / shape[axis]);
        return Cut{axis, std::max<std::int64_t>(step - step % 2, 1)};
    }
    return std::nullopt;
}

Array slice(const Array& array, std::size_t axis, std::int64_t start, std::int64_t stop) {
    std::vector<Index> indices(axis, all);
    indices.emplace_back(Slice{start, stop});
    return array.view(indices);
}

Shape with_extent(const Shape& shape, std::size_t axis, std::int64_t extent) {
    std::vector<std::int64_t> extents{shape.begin(), shape.end()};
    extents[axis] = extent;
    return Shape{extents};
}

Array real_parts(const Array& dense) {
    Strides strides;
    for (const std::int64_t stride : dense.strides()) strides.push_back(2 * stride);
    return Access::make<Array>(dense.buffer(), Layout{dense.shape(), strides},
                               DType{DType::Kind::real, dense.dtype().size / 2});
}

/// Whether writing `dest` could change elements of `src` other than in place. It may err towards yes.
bool interferes(const Array& src, const Array& dest) {
    // The libraries know a transform for one in place only by its buffer.
    const bool in_place = src.buffer() == dest.buffer() && same_elements(src, dest);
    return !in_place && may_overlap(src, dest);
}

Array dense_like(const CommandQueue& queue, const Array& array) {
    return {queue.context(), array.dtype(), array.shape()};
}

Array dense_copy(const CommandQueue& queue, const Array& array) {
    Array copy = dense_like(queue, array);
    queue.copy(array, copy);
    return copy;
}

FftPlans& plans_of(const CommandQueue& queue) {
    return Access::state(queue).context()->tenant<FftPlans>();
}

std::optional<Buffer> choose_scratch(const FftTransform& fft, std::size_t bytes, const Array& src, const Array& dest) {
    if (bytes == 0) return std::nullopt;
    if (fft.scratch && fft.scratch->bytes() >= bytes && fft.scratch->offset() == 0 && fft.scratch->contiguous()) {
        const Buffer& given = fft.scratch->buffer();
        if (given.alignment() == backend::vector_alignment && !may_overlap(*fft.scratch, src) &&
            !may_overlap(*fft.scratch, dest))
            return given;
    }
    return Buffer{fft.queue.context(), bytes};
}

void follow_route(const FftTransform& fft, const FftRoute& route, const Array& src, const Array& dest) {
    const std::shared_ptr<LoadedFft> plan = plans_of(fft.queue).get(route.description);
    const std::optional<Buffer> scratch = choose_scratch(fft, plan->driver->scratch_bytes(), src, dest);
    const Array to = route.copies_dest ? dense_like(fft.queue, dest) : dest;
    const Array from = route.copies_src ? dense_copy(fft.queue, src) : src;

    const auto driver = [](const Buffer& buffer) { return Access::state(buffer).block()->driver.get(); };
    const auto end = [&](const Array& array) {
        return backend::FftEnd{driver(array.buffer()), static_cast<std::size_t>(array.offset()) * array.dtype().size};
    };
    QueueState& queue = Access::state(fft.queue);
    const ContextState& context = *queue.context();
    const std::array uses{use_of(from, route.description.keep_src ? Effect::reads : Effect::writes, context),
                          use_of(to, Effect::writes, context),
                          scratch ? use_of(*scratch, Effect::writes, context) : MemoryUse{}};
    const std::shared_ptr<Resource> owner = plan;
    const action::Fft transform{
        plan->driver.get(), &owner,      end(from), end(to), scratch ? driver(*scratch) : nullptr,
        &from.shape(),      from.bytes()};
    queue.submit({transform, std::span{uses}.first(scratch ? 3 : 2), plan.get()});
    if (route.copies_dest) fft.queue.copy(to, dest);
}

void from_real_as_complex(const FftTransform& fft, const Array& src, const Array& dest) {
    const std::size_t last = src.rank() - 1;
    const Array whole{fft.queue.context(), dest.dtype(), src.shape()};
    whole.zero(fft.queue);
    fft.queue.copy(src, real_parts(whole));
    FftTransform{fft.queue, FftKind::forward, fft.axes, fft.scratch}.enqueue(whole, whole);
    fft.queue.copy(slice(whole, last, 0, dest.shape()[last]), dest);
}

void to_real_as_complex(const FftTransform& fft, const Array& src, const Array& dest) {
    const Context context = fft.queue.context();
    const bool single = dest.dtype() == dtype<float>;
    const Kernel fold = own_kernel(context, single ? "yoke fft fold float" : "yoke fft fold double", [&] {
        return context
            .compile(embedded::mirror_kernel,
                     {.name = "mirror.kernel", .defines = {{"REAL", single ? "float" : "double"}}})
            .kernel("fold_mirror_bins");
    });
    const std::size_t last = src.rank() - 1;
    const Array whole{context, src.dtype(), dest.shape()};
    fft.queue.copy(src, slice(whole, last, 0, src.shape()[last]));
    const std::int64_t group = std::min<std::int64_t>(128, fold.info().max_work_group_size);
    fft.queue.launch(fold, cover({whole.size()}, {group}), whole.buffer(), dest.shape()[last], whole.size());
    FftTransform{fft.queue, FftKind::inverse, fft.axes, fft.scratch}.enqueue(whole, whole);
    fft.queue.copy(real_parts(whole), dest);
}

/// The faster axes first, and then the slowest by itself.
void axis_by_axis(const FftTransform& fft, const Array& src, const Array& dest) {
    FftTransform{fft.queue, fft.kind, fft.axes - 1, fft.scratch}.enqueue(src, dest);
    std::vector<std::int64_t> order(dest.rank());
    std::iota(order.begin(), order.end(), 0);
    std::swap(order[dest.rank() - fft.axes], order.back());
    const Array slowest_last = dest.permute(Shape{order});
    FftTransform{fft.queue, fft.kind, 1, fft.scratch}.enqueue(slowest_last, slowest_last);
}

}  // namespace

void FftTransform::enqueue(const Array& src, const Array& dest) const {
    const backend::FftLibrary& library = plans_of(queue).library();
    if (dest.size() == 0) return;
    if (interferes(src, dest)) return enqueue(dense_copy(queue, src), dest);
    if (const std::optional cut = find_cut(src.shape(), axes)) {
        for (std::int64_t start = 0; start < src.shape()[cut->axis]; start += cut->step) {
            enqueue(slice(src, cut->axis, start, start + cut->step), slice(dest, cut->axis, start, start + cut->step));
        }
    } else if (const std::optional route = find_route(library, kind, axes, FftOperand::of(src), FftOperand::of(dest))) {
        follow_route(*this, *route, src, dest);
    } else if (kind == FftKind::from_real) {
        from_real_as_complex(*this, src, dest);
    } else if (kind == FftKind::to_real) {
        to_real_as_complex(*this, src, dest);
    } else if (axes > 1) {
        axis_by_axis(*this, src, dest);
    } else {
        queue.copy(src, dest);
    }
}

std::size_t FftTransform::scratch_bytes(FftOperand src, FftOperand dest) const {
    const backend::FftLibrary& library = plans_of(queue).library();
    if (std::ranges::count(dest.shape, 0) != 0) return 0;
    while (const std::optional cut = find_cut(src.shape, axes)) {
        for (FftOperand* operand : {&src, &dest}) operand->shape = with_extent(operand->shape, cut->axis, cut->step);
    }
    const std::optional route = find_route(library, kind, axes, src, dest);
    return route ? plans_of(queue).get(route->description)->driver->scratch_bytes() : 0;
}

}  // namespace yoke::detail
