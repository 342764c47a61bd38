// `yoke tune --builtin`
#include "data.hpp"
#include "tune/worker.hpp"

#include <yoke/yoke.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace yoke::tool {
namespace {

/// An operation on a matrix, and the way to ask for its problem once the slots are filled.
struct Tunable {
    template <typename Builtin>
    Tunable(std::shared_ptr<Builtin> made) : operation{made}, problem{[made] { return made->tuning_problem(); }} {}

    std::shared_ptr<Operation> operation;
    std::function<TuningProblem()> problem;
};

struct Builtin {
    const char* name;
    const char* usual_dtype;
    Tunable (*make)(const CommandQueue& queue, DType dtype, const Shape& shape);
};

template <typename Plain>
Tunable make(const CommandQueue& queue, DType dtype, const Shape& shape) {
    return std::make_shared<Plain>(queue, dtype, shape);
}

template <typename Reducing>
Tunable make_sum(const CommandQueue& queue, DType dtype, const Shape& shape) {
    return std::make_shared<Reducing>(queue, dtype, shape, Reduction::sum());
}

Tunable make_fill(const CommandQueue& queue, DType dtype, const Shape& shape) {
    return std::make_shared<Fill>(queue, dtype, shape, 1);
}

Tunable make_multiply_add(const CommandQueue& queue, DType dtype, const Shape& shape) {
    const std::vector<Elementwise::Operand> operands{{"src", dtype, shape}, {"b", dtype, shape}, {"c", dtype, shape}};
    return std::make_shared<Elementwise>(queue, dtype, shape, operands, [](const Operation& slots) {
        return slots.array("src") * slots.array("b") + slots.array("c");
    });
}

/// A call from `src` to `dest`, which has as many rows, and so many columns.
template <typename Call>
Tunable make_routine(const CommandQueue& queue, const Routine::Operand& src, DType dest, std::int64_t columns,
                     const Call& call) {
    const std::vector<Routine::Operand> operands{src, {"dest", dest, {src.shape[0], columns}}};
    return std::make_shared<Routine>(queue, operands, [call](const Operation& slots) {
        call(slots.queue(), slots.array("src"), slots.array("dest"));
    });
}

Tunable make_scan(const CommandQueue& queue, DType type, const Shape& shape) {
    return make_routine(queue, {"src", type, shape}, type, shape[1],
                        [](const CommandQueue& runner, const Array& src, const Array& dest) {
                            scan(runner, src, dest, Reduction::sum());
                        });
}

Tunable make_sort(const CommandQueue& queue, DType type, const Shape& shape) {
    return make_routine(
        queue, {"src", type, shape}, type, shape[1],
        [](const CommandQueue& runner, const Array& src, const Array& dest) { sort(runner, src, dest); });
}

Tunable make_argsort(const CommandQueue& queue, DType type, const Shape& shape) {
    return make_routine(
        queue, {"src", type, shape}, dtype<std::int32_t>, shape[1],
        [](const CommandQueue& runner, const Array& src, const Array& dest) { argsort(runner, src, dest); });
}

Tunable make_top_k(const CommandQueue& queue, DType type, const Shape& shape) {
    return make_routine(queue, {"src", type, shape}, type, std::min<std::int64_t>(shape[1], 100),
                        [](const CommandQueue& runner, const Array& src, const Array& dest) {
                            top_k(runner, src, dest, Array{runner.context(), dtype<std::int32_t>, dest.shape()});
                        });
}

Tunable make_median(const CommandQueue& queue, DType type, const Shape& shape) {
    return make_routine(queue, {"src", type, shape}, type, 1,
                        [](const CommandQueue& runner, const Array& src, const Array& dest) {
                            on(runner, dest) = yoke::median(src, {1}, {.keepdims = true});
                        });
}

Tunable make_compress(const CommandQueue& queue, DType type, const Shape& shape) {
    return make_routine(
        queue, {"src", type, shape}, type, shape[1],
        [](const CommandQueue& runner, const Array& src, const Array& dest) {
            dest.zero(runner);
            compress(runner, src > 0, src, dest.reshape({-1}), Array{runner.context(), dtype<std::int64_t>, {}});
        });
}

Tunable make_histogram(const CommandQueue& queue, DType type, const Shape& shape) {
    return make_routine(queue, {"src", type, shape}, dtype<std::int32_t>, 256,
                        [](const CommandQueue& runner, const Array& src, const Array& dest) {
                            histogram(runner, src, dest, {.low = -1, .high = 1, .axis = 1});
                        });
}

template <bool Normal>
Tunable make_draw(const CommandQueue& queue, DType type, const Shape& shape) {
    const std::vector<Routine::Operand> operands{{"dest", type, shape}};
    return std::make_shared<Routine>(queue, operands,
                                     [stream = RandomStream{queue.context(), 0}](const Operation& slots) {
                                         Normal ? stream.normal(slots.queue(), slots.array("dest"))
                                                : stream.uniform(slots.queue(), slots.array("dest"));
                                     });
}

constexpr std::array builtins{
    Builtin{"transpose", "float32", make<Transpose>},
    Builtin{"reduce_rows", "float32", make_sum<ReduceRows>},
    Builtin{"reduce", "float32", make_sum<Reduce>},
    Builtin{"masked_sum", "complex64", make<MaskedSum>},
    Builtin{"percentile5", "float32", make<Percentile5>},
    Builtin{"elementwise", "float32", make_multiply_add},
    Builtin{"fill", "float32", make_fill},
    Builtin{"scan", "float32", make_scan},
    Builtin{"sort", "float32", make_sort},
    Builtin{"argsort", "float32", make_argsort},
    Builtin{"top_k", "float32", make_top_k},
    Builtin{"median", "float32", make_median},
    Builtin{"compress", "float32", make_compress},
    Builtin{"histogram", "float32", make_histogram},
    Builtin{"uniform", "float32", make_draw<false>},
    Builtin{"normal", "float32", make_draw<true>},
};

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

Array input_for(const Builtin& builtin, const TuneOptions& options, const DeviceInfo& device) {
    if (options.input.empty()) {
        const int side = device.kind == DeviceKind::cpu ? 2048 : 8192;
        return random_array(DType::parse(options.dtype.empty() ? builtin.usual_dtype : options.dtype),
                            options.shape.empty() ? Shape{side, side} : parse_shape(options.shape));
    }
    Array input = load_npy(options.input);
    if (input.rank() != 2 || input.size() == 0) {
        throw InvalidArgument{fmt::format("{} has the shape {}, but {} needs a matrix that is not empty", options.input,
                                          input.shape().to_string(), builtin.name)};
    }
    return input;
}

/// Binds dense arrays, as the one-line calls mostly get, and returns their bytes.
std::size_t fill_slots(Operation& operation, const Array& input) {
    std::size_t bytes = 0;
    for (const std::string& name : operation.slot_names()) {
        const Slot slot = operation.slot(name);
        const Array array{operation.queue().context(), slot.dtype(), slot.shape()};
        array.set(operation.queue(), name == "src" ? input : random_array(slot.dtype(), slot.shape()));
        slot.bind(array);
        bytes += array.bytes();
    }
    return bytes;
}

/// In GB/s, for a copy that reads and writes this many bytes in all.
double copy_rate(const TuningQueue& queue, std::size_t bytes) {
    const Buffer src{queue.context(), (bytes + 1) / 2};
    const Buffer dest{queue.context(), src.size()};
    queue.write(random_array(dtype<std::uint8_t>, {src.size()}).buffer().host(), src, {src.size()});
    std::vector<double> times(15);
    for (double& time : times) {
        queue.start();
        queue.copy(src, dest, {src.size()});
        time = queue.stop();
    }
    return static_cast<double>(2 * src.size()) / median(times) / 1e9;
}

}  // namespace

std::vector<std::string> builtin_names() {
    std::vector<std::string> names(builtins.size());
    std::ranges::transform(builtins, names.begin(), &Builtin::name);
    return names;
}

int tune_builtin(const TuneOptions& options) {
    const Builtin& builtin = *std::ranges::find(builtins, options.builtin, &Builtin::name);
    const Context context{default_device()};
    const Array input = input_for(builtin, options, context.device().info());
    const TuningQueue queue{context};
    const auto [operation, problem] = builtin.make(queue, input.dtype(), input.shape());
    const std::size_t bytes = fill_slots(*operation, input);

    // Stored trials may be for another shape of the same class, so their times are of no use.
    const TuningResult tuned = run_tuning(context, problem(), {.afresh = true}, options);
    const double rate = static_cast<double>(bytes) / tuned.seconds / 1e9;
    const double copy = copy_rate(queue, bytes);
    fmt::print("Rate:    {:.1f} GB/s for {} x {} {}, {:.0f}% of the device's copy rate ({:.1f} GB/s)\n", rate,
               input.shape()[0], input.shape()[1], input.dtype().name(), 100 * rate / copy, copy);

    poison(queue, operation->array("dest"));
    operation->run();
    const Array result = operation->array("dest").get(queue);
    if (options.builtin == "transpose") {
        if (!is_transpose(input, result)) throw Error{"the result differs from the host's transpose"};
        fmt::print("Checked: all {} elements equal the host's transpose\n", result.size());
    }
    if (!options.output.empty()) {
        save_npy(options.output, result);
        fmt::print("Saved:   {}\n", options.output);
    }
    return 0;
}

}  // namespace yoke::tool
