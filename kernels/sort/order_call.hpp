// What the calls of the sorts share. order.kernel is the device's side.
#pragma once

#include "lines/line_call.hpp"

namespace yoke::kernels {

/// The rows that get the sorted values, and those that get what moves with them: the reading's second value if it has
/// one, or else their places. Rows that are empty are not wanted.
struct SortedRows {
    Array keys;
    Array cargo;
};

class OrderCall : public LineCall {
protected:
    OrderCall(const Context& context, std::string_view name, std::string_view text, Reading reading, bool descending,
              SortedRows rows)
        : LineCall{context, name, text, std::move(reading)}, descending_{descending}, rows_{std::move(rows)} {}

    [[nodiscard]] bool descending() const noexcept { return descending_; }
    [[nodiscard]] const SortedRows& rows() const noexcept { return rows_; }
    [[nodiscard]] std::size_t key_bytes() const { return reading().dtype_of(0).size; }
    [[nodiscard]] bool has_cargo() const noexcept { return rows_.cargo.size() != 0; }

    /// The type in which the cargo moves.
    [[nodiscard]] DType cargo_type() const;

    /// The argument for ORDER_PARAMETERS.
    [[nodiscard]] std::uint64_t flip() const;

    /// `more` are the arguments after the kernel's RESULT_PARAMETERS, which are `to`'s.
    template <typename... More>
    void launch_into(const SortedRows& to, const CommandQueue& queue, const Config& config, const Kernel& kernel,
                     std::int64_t groups, const More&... more) const {
        launch(queue, config, kernel, groups, flip(), elements_of(to.keys), offset_of(to.keys), to.keys.strides()[0],
               elements_of(to.cargo), offset_of(to.cargo), to.cargo.strides()[0], more...);
    }

    [[nodiscard]] Defines defines() const override;

private:
    void add_outputs(TuningProblem& problem) const override;

    bool descending_;
    SortedRows rows_;
};

/// The longest lines that `network_call` sorts on a device.
std::int64_t longest_for_network(const DeviceInfo& device, DType key, bool has_cargo);

/// It reads the lines by elements. The rows may be shorter than the lines, and overlap nothing that it reads.
std::shared_ptr<const BuiltinCall> network_call(const Context& context, Reading reading, bool descending,
                                                SortedRows rows);

/// It reads the lines in a sweep. Unless the keys are single bytes, the rows may overlap what it reads.
std::shared_ptr<const BuiltinCall> radix_call(const Context& context, Reading reading, bool descending,
                                              SortedRows rows);

/// Sorts checked values along an axis, and moves any `cargo` with them, or else their places. The results are as long
/// as the lines, unless those fit the network. One that is empty is not wanted.
void sort_lines(const CommandQueue& queue, const Expression& values, const std::optional<Expression>& cargo,
                std::size_t axis, bool descending, const Array& sorted, const Array& moved);

}  // namespace yoke::kernels
