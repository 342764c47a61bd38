#include <yoke/sort.hpp>

#include "lines/rows.hpp"
#include "sort/order_call.hpp"

namespace yoke::kernels {

void sort_lines(const CommandQueue& queue, const Expression& values, const std::optional<Expression>& cargo,
                std::size_t axis, bool descending, const Array& sorted, const Array& moved) {
    if (sorted.size() == 0 && moved.size() == 0) return;
    const Context context = queue.context();
    const bool is_short =
        values.shape()[axis] <= longest_for_network(context.device().info(), values.dtype(), moved.size() != 0);
    std::vector<Reading::Value> read{{"value", values}};
    if (cargo) read.push_back({"cargo", *cargo});
    const Reading reading{queue,
                          std::move(read),
                          values.shape(),
                          {only_axis(axis), is_short ? LineShape::Access::elements : LineShape::Access::sweep}};

    // With several passes, the last reads none of the operands.
    const auto apart = [&](const Array& result) {
        return (is_short || values.dtype().size == 1) && reading.reads(result);
    };
    write_rows(queue, sorted, axis, apart(sorted), [&](const Array& key_rows) {
        write_rows(queue, moved, axis, apart(moved), [&](const Array& cargo_rows) {
            BuiltinCall::run_tunable(
                queue, (is_short ? network_call : radix_call)(context, reading, descending, {key_rows, cargo_rows}));
        });
    });
}

}  // namespace yoke::kernels

namespace yoke {
inline namespace v2 {
namespace {

using kernels::Checks;

Expression checked_keys(const Checks& checks, std::string_view slot, const Expression& keys) {
    checks.is_real(slot, keys.dtype());
    return kernels::checked_operand(checks, keys);
}

Array not_wanted(const CommandQueue& queue) {
    return {queue.context(), dtype<std::uint8_t>, {0}};
}

}  // namespace

void sort(const CommandQueue& queue, const Expression& src, const Array& dest, const SortOptions& options) {
    const Checks checks{"sort", queue.context()};
    const Expression keys = checked_keys(checks, "src", src);
    const std::size_t axis = detail::checked_axis(options.axis, keys.shape());
    checks.writable("dest", dest);
    checks.matches("dest", dest, keys.dtype(), keys.shape());
    kernels::sort_lines(queue, keys, std::nullopt, axis, options.descending, dest, not_wanted(queue));
}

void argsort(const CommandQueue& queue, const Expression& src, const Array& indices, const SortOptions& options) {
    const Checks checks{"argsort", queue.context()};
    const Expression keys = checked_keys(checks, "src", src);
    const std::size_t axis = detail::checked_axis(options.axis, keys.shape());
    checks.holds_indices("indices", indices, keys.shape()[axis] - 1);
    checks.matches("indices", indices, indices.dtype(), keys.shape());
    kernels::sort_lines(queue, keys, std::nullopt, axis, options.descending, not_wanted(queue), indices);
}

void sort_by_key(const CommandQueue& queue, const Expression& keys, const Expression& values, const Array& sorted_keys,
                 const Array& sorted_values, const SortOptions& options) {
    const Checks checks{"sort_by_key", queue.context()};
    const Expression order = checked_keys(checks, "keys", keys);
    const Expression cargo = kernels::checked_operand(checks, "values", values, values.dtype(), order.shape());
    const std::size_t axis = detail::checked_axis(options.axis, order.shape());
    checks.writable("sorted_keys", sorted_keys);
    checks.writable("sorted_values", sorted_values);
    checks.matches("sorted_keys", sorted_keys, order.dtype(), order.shape());
    checks.matches("sorted_values", sorted_values, cargo.dtype(), order.shape());
    checks.apart("sorted_keys", sorted_keys, "sorted_values", sorted_values);
    kernels::sort_lines(queue, order, cargo, axis, options.descending, sorted_keys, sorted_values);
}

}  // namespace v2
}  // namespace yoke
