// `yoke tune --builtin`
#include "data.hpp"
#include "tune/worker.hpp"

#include <yoke/yoke.hpp>

#include <fmt/core.h>

#include <charconv>

namespace yoke::tool {
namespace {

Shape parse_shape(const std::string& text) {
    const char* const end = text.data() + text.size();
    std::int64_t rows = 0;
    std::int64_t cols = 0;
    const char* at = std::from_chars(text.data(), end, rows).ptr;
    if (at != end && (*at == 'x' || *at == 'X')) at = std::from_chars(at + 1, end, cols).ptr;
    if (at != end || rows < 1 || cols < 1) {
        throw InvalidArgument{fmt::format("--shape is '{}', not two positive sizes such as 4096x2048", text)};
    }
    return {rows, cols};
}

Array input_for(const TuneOptions& options, const DeviceInfo& device) {
    if (options.input.empty()) {
        const int side = device.kind == DeviceKind::cpu ? 2048 : 8192;
        return random_array(DType::parse(options.dtype),
                            options.shape.empty() ? Shape{side, side} : parse_shape(options.shape));
    }
    Array input = load_npy(options.input);
    if (input.rank() != 2 || input.size() == 0) {
        throw InvalidArgument{fmt::format("{} has the shape {}, but a transpose needs a matrix that is not empty",
                                          options.input, input.shape().to_string())};
    }
    return input;
}

double copy_seconds(const TuningQueue& queue, const Array& src, const Array& dest) {
    std::vector<double> times(15);
    for (double& time : times) {
        queue.start();
        queue.copy(src.buffer(), dest.buffer(), {src.bytes()});
        time = queue.stop();
    }
    return median(times);
}

}  // namespace

int tune_builtin(const TuneOptions& options) {
    const Context context{default_device()};
    const Array input = input_for(options, context.device().info());
    TuningQueue queue{context};
    const Array src{context, input.dtype(), input.shape()};
    const Array dest{context, input.dtype(), {input.shape()[1], input.shape()[0]}};
    src.set(queue, input);

    // Stored trials may be for another shape of the same class, so their times are of no use.
    const TuningProblem problem = transpose_problem(queue, src, dest);
    const TuningResult tuned = run_tuning(context, problem, {.afresh = true}, options);
    const double copy = copy_seconds(queue, src, dest);
    const auto rate = [&](double seconds) { return 2 * static_cast<double>(src.bytes()) / seconds / 1e9; };
    fmt::print("Rate:    {:.1f} GB/s for {} x {} {}, {:.0f}% of the device's copy rate ({:.1f} GB/s)\n",
               rate(tuned.seconds), src.shape()[0], src.shape()[1], src.dtype().name(), 100 * copy / tuned.seconds,
               rate(copy));

    poison(queue, dest);
    problem.prepare(tuned.best)(queue);
    const Array result = dest.get(queue);
    if (!is_transpose(input, result)) throw Error{"the result differs from the host's transpose"};
    fmt::print("Checked: all {} elements equal the host's transpose\n", result.size());
    if (!options.output.empty()) {
        save_npy(options.output, result);
        fmt::print("Saved:   {}\n", options.output);
    }
    return 0;
}

}  // namespace yoke::tool
