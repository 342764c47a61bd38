#include "statement/index_check.hpp"

#include "runtime/program/own_kernels.hpp"

#include <fmt/core.h>

namespace yoke::kernels {
namespace {

// Guard mode checks every AT, in replays too, so each index only has to be tried on a view of the axis's extent.
constexpr std::string_view index_check_source = R"(
KERNEL void NAME(GLOBAL const long* indices, long count, VIEW(const char, indexed_axis, 1)) {
    const long extent = EXTENT(indexed_axis, 0);
    const long index = indices[min((long)get_global_id(0), count - 1)];
    (void)&AT(indexed_axis, index < 0 && index >= -extent ? index + extent : index);
})";

}  // namespace

void report_bad_indices(const CommandQueue& queue, const Node::Indices& checked, const Array& indices) {
    const Context context = queue.context();
    const std::string name = fmt::format("{}_indices", checked.user);
    const Kernel kernel = detail::own_kernel(context, name, [&] {
        return context.compile(index_check_source, {.name = "index_check.kernel", .defines = {{"NAME", name}}})
            .kernel(name);
    });
    const Array axis = Array{context, dtype<char>, {}}.broadcast_to({checked.extent});
    queue.launch(kernel, cover({indices.size()}, {std::min<std::int64_t>(kernel.info().max_work_group_size, 128)}),
                 indices, indices.size(), axis);
}

}  // namespace yoke::kernels
