// `yoke tune --builtin`
#include "commands.hpp"
#include "data.hpp"
#include "progress.hpp"

#include <yoke/yoke.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <functional>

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

double device_seconds(const TuningQueue& queue, const std::function<void()>& work) {
    // The first run includes compiling, and on PoCL code generation.
    work();
    std::vector<double> times(7);
    for (double& time : times) {
        queue.start();
        work();
        time = queue.stop();
    }
    return median(times);
}

std::string describe(const Defines& configuration) {
    std::string text;
    for (const auto& [name, value] : configuration)
        text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, value.text());
    return text.empty() ? "the general strided copy, which has nothing to tune" : text;
}

struct Trial {
    Defines configuration;
    double seconds;
};

}  // namespace

int tune_builtin(const TuneOptions& options) {
    const Context context{default_device()};
    const DeviceInfo& device = context.device().info();
    const Array input = input_for(options, device);
    const TuningQueue queue{context};
    const Array src{context, input.dtype(), input.shape()};
    const Array dest{context, input.dtype(), {input.shape()[1], input.shape()[0]}};
    src.set(queue, input);
    const auto rate = [&](double seconds) { return 2 * static_cast<double>(src.bytes()) / seconds / 1e9; };
    const auto run = [&](const Defines& configuration) {
        configuration.empty() ? transpose(queue, src, dest) : transpose(queue, src, dest, configuration);
    };

    std::vector<Defines> configurations = transpose_configurations(src, dest);
    if (configurations.empty()) configurations.emplace_back();
    fmt::print("Tuning the transpose of {} x {} {} on {} ({}): {} configuration(s)\n", src.shape()[0], src.shape()[1],
               src.dtype().name(), device.name, device.backend, configurations.size());
    std::fflush(stdout);
    std::vector<Trial> trials;
    for (Progress progress; const Defines& configuration : configurations) {
        trials.push_back({configuration, device_seconds(queue, [&] { run(configuration); })});
        progress.update(static_cast<double>(trials.size()) / static_cast<double>(configurations.size()),
                        fmt::format("best {:.1f} GB/s", rate(std::ranges::min(trials, {}, &Trial::seconds).seconds)));
    }
    const double copy_seconds = device_seconds(queue, [&] {
        queue.copy(src, Array{dest.buffer(), src.dtype(), src.shape()});
    });

    const Trial best = std::ranges::min(trials, {}, &Trial::seconds);
    poison(queue, dest);
    run(best.configuration);
    const Array result = dest.get(queue);
    if (!is_transpose(input, result)) throw Error{"the result is wrong with " + describe(best.configuration)};
    fmt::print("Best:    {}\n", describe(best.configuration));
    fmt::print("Rate:    {:.1f} GB/s, {:.0f}% of the device's copy rate ({:.1f} GB/s)\n", rate(best.seconds),
               100 * copy_seconds / best.seconds, rate(copy_seconds));
    fmt::print("Checked: all {} elements equal the host's transpose\n", result.size());
    if (!options.output.empty()) {
        save_npy(options.output, result);
        fmt::print("Saved:   {}\n", options.output);
    }
    return 0;
}

}  // namespace yoke::tool
