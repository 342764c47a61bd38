#include "statement/index_check.hpp"

#include "runtime/program/own_kernels.hpp"

#include <fmt/core.h>

namespace yoke::kernels {
namespace {

// Guard mode checks every AT, in replays too, so each index only has to be tried on a view of the axis's extent. That
// view has the axes before it too, so that the report gives the axis its own number.
constexpr std::string_view index_check_source = R"(
KERNEL void NAME(GLOBAL const long* indices, long count, VIEW(const char, indexed, RANK)) {
    const long extent = EXTENT(indexed, RANK - 1);
    const long index = indices[min((long)get_global_id(0), count - 1)];
    (void)&AT(indexed, LEADING_ZEROS(index < 0 && index >= -extent ? index + extent : index));
})";

}  // namespace

void report_bad_indices(const CommandQueue& queue, const Node::Indices& checked, const Array& indices) {
    const Context context = queue.context();
    const std::string name = fmt::format("{}_indices", checked.user);
    Shape shape;
    std::string zeros;
    while (shape.rank() != checked.axis) {
        shape.push_back(1);
        zeros += "0, ";
    }
    shape.push_back(checked.extent);
    const Kernel kernel = detail::own_kernel(context, fmt::format("{} of axis {}", name, checked.axis), [&] {
        const Defines defines{{"NAME", name}, {"RANK", shape.rank()}, {"LEADING_ZEROS(last)", zeros + "last"}};
        return context.compile(index_check_source, {.name = "index_check.kernel", .defines = defines}).kernel(name);
    });
    const Array indexed = Array{context, dtype<char>, {}}.broadcast_to(shape);
    queue.launch(kernel, cover({indices.size()}, {std::min<std::int64_t>(kernel.info().max_work_group_size, 128)}),
                 indices, indices.size(), indexed);
}

}  // namespace yoke::kernels
