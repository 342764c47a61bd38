#include <yoke/transpose.hpp>

#include "array/aliasing.hpp"
#include "array/traversal/types.hpp"
#include "base/rounding.hpp"
#include "embedded/transpose_cpu_kernel.hpp"
#include "embedded/transpose_h.hpp"
#include "embedded/transpose_kernel.hpp"
#include "support/builtin_call.hpp"
#include "support/checks.hpp"
#include "transpose/tiling.hpp"

#include <bit>

namespace yoke::kernels {
namespace {

constexpr std::string_view name = "yoke.transpose";

/// Otherwise the general copy does it, which also copes with ends that overlap in part.
bool suits_the_kernel(const Array& src, const Array& dest) {
    const auto has_rows = [](const Array& array) {
        return array.shape()[0] > 1 && array.strides()[0] > 0 && array.strides()[1] == 1 &&
               std::has_single_bit(array.dtype().size) && array.dtype().size <= array.buffer().alignment();
    };
    return has_rows(src) && has_rows(dest) && (detail::same_elements(src, dest) || !detail::may_overlap(src, dest));
}

class TransposeCall final : public BuiltinCall {
public:
    TransposeCall(const Context& context, const Array& src, const Array& dest)
        : BuiltinCall{context, name,
                      source<embedded::transpose_kernel, embedded::transpose_cpu_kernel, embedded::transpose_h>()},
          src_{src},
          dest_{dest},
          shape_{src, dest} {}

private:
    [[nodiscard]] Config key() const override { return shape_.key(); }

    [[nodiscard]] std::vector<Config> configs(std::int64_t largest_group) const override {
        std::vector<Config> found;
        for (const Tiling& tiling : shape_.tilings(largest_group)) found.push_back(tiling.config());
        return found;
    }

    [[nodiscard]] Kernel build(const Config& config) const override {
        const Tiling tiling = Tiling::from(config);
        const std::size_t element = src_.dtype().size;
        return compile("transpose", tiling.group == 1 ? embedded::transpose_cpu_kernel : embedded::transpose_kernel,
                       config, tiling.group,
                       {{"ELEMENT", detail::word_type(element)},
                        {"WORD", detail::word_type(element * static_cast<std::size_t>(tiling.pack))},
                        {"SHIFTED", shape_.shifted(tiling.pack)},
                        {"IN_PLACE", shape_.in_place()}});
    }

    void enqueue(const CommandQueue& queue, const Config& config, const Kernel& kernel) const override {
        const Tiling tiling = Tiling::from(config);
        const std::int64_t rows = src_.shape()[0];
        const std::int64_t cols = src_.shape()[1];
        const std::int64_t down = divide_up(rows, tiling.rows - tiling.overlap);
        const std::int64_t across = divide_up(cols, tiling.cols);
        if (shape_.in_place()) {
            const std::int64_t groups = down * (tiling.group == 1 ? across : across / 2 + 1);
            queue.launch(kernel, line_of(groups, tiling.group), elements_of(src_), offset_of(src_), src_.strides()[0],
                         rows);
        } else {
            queue.launch(kernel, line_of(down * across, tiling.group), elements_of(src_), offset_of(src_),
                         src_.strides()[0], elements_of(dest_), offset_of(dest_), dest_.strides()[0], rows, cols);
        }
    }

    Array src_;
    Array dest_;
    TransposeShape shape_;
};

}  // namespace
}  // namespace yoke::kernels

namespace yoke {
inline namespace v2 {

void transpose(const CommandQueue& queue, const Array& src, const Array& dest) {
    const Context context = queue.context();
    const kernels::Checks checks{"transpose", context};
    checks.readable("src", src);
    checks.writable("dest", dest);
    checks.has_rank("src", src.shape(), 2);
    checks.matches("dest", dest, src.dtype(), {src.shape()[1], src.shape()[0]});
    if (!kernels::suits_the_kernel(src, dest)) return queue.copy(src.permute({1, 0}), dest);
    kernels::TransposeCall{context, src, dest}.run(queue);
}

Transpose::Transpose(const CommandQueue& queue, DType dtype, const Shape& shape) : Operation{queue} {
    kernels::Checks{"transpose", queue.context()}.has_rank("src", shape, 2);
    add_slot("src", dtype, shape);
    add_slot("dest", dtype, {shape[1], shape[0]});
}

void Transpose::enqueue() {
    transpose(queue(), array("src"), array("dest"));
}

TuningProblem Transpose::tuning_problem() const {
    const Array src = array("src");
    const Array dest = array("dest");
    TuningProblem problem =
        kernels::suits_the_kernel(src, dest)
            ? kernels::BuiltinCall::problem(std::make_shared<kernels::TransposeCall>(queue().context(), src, dest))
            : kernels::problem_without_choice(kernels::name, [=](CommandQueue& timed) { transpose(timed, src, dest); });
    const Array bits = kernels::as_bits(dest);
    if (detail::may_overlap(src, dest)) problem.in_place.push_back(bits);
    problem.outputs.push_back({bits, kernels::as_bits(src).permute({1, 0}).get(queue())});
    return problem;
}

}  // namespace v2
}  // namespace yoke
