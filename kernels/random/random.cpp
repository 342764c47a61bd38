#include <yoke/random.hpp>

#include "array/traversal/types.hpp"
#include "base/rounding.hpp"
#include "embedded/advance_kernel.hpp"
#include "embedded/draw_kernel.hpp"
#include "embedded/stream_kernel.hpp"
#include "expression/number.hpp"
#include "runtime/program/own_kernels.hpp"
#include "support/builtin_call.hpp"
#include "support/checks.hpp"
#include "support/scratch.hpp"

#include <fmt/core.h>

#include <cmath>

namespace yoke::kernels {
namespace {

/// How a stream's bits become numbers. draw.kernel describes the members.
struct Distribution {
    const char* number;
    std::uint32_t unit;
    Scalar shift{dtype<std::uint32_t>};
    Scalar scale{dtype<std::uint32_t>};
    bool is_normal = false;
};

void advance_stream(const CommandQueue& queue, const Array& state, std::uint64_t seed, std::uint64_t units,
                    std::uint32_t unit) {
    const Context context = queue.context();
    const Kernel kernel = detail::own_kernel(context, "advance_stream", [&] {
        return context
            .compile(std::string{embedded::stream_kernel}.append(embedded::advance_kernel), {.name = "advance.kernel"})
            .kernel("advance_stream");
    });
    queue.launch(kernel, {{1}, {1}}, state, seed, units, unit);
}

class DrawCall final : public BuiltinCall {
public:
    /// `dest` is dense, and not empty.
    DrawCall(const Context& context, Array state, std::uint64_t seed, const Distribution& distribution, Array dest)
        : BuiltinCall{context, "yoke.draw", text()},
          state_{std::move(state)},
          seed_{seed},
          distribution_{distribution},
          dest_{std::move(dest)} {}

private:
    static std::string_view text() { return source<embedded::stream_kernel, embedded::draw_kernel>(); }

    [[nodiscard]] Config key() const override {
        return {{"dtype", dest_.dtype().name()}, {"normal", distribution_.is_normal}};
    }
    [[nodiscard]] std::string specialisation() const override { return distribution_.number; }

    [[nodiscard]] std::vector<Config> configs(std::int64_t largest_group) const override {
        std::vector<Config> all;
        // The numbers of a block take at most 32 bytes of local memory.
        const std::int64_t most_blocks = on_cpu() || detail::has_few_registers(device()) ? 128 : 512;
        for (const std::int64_t wanted : {128, 64}) {
            const std::int64_t group = std::min(wanted, largest_group);
            for (const std::int64_t blocks : {most_blocks, most_blocks / 2})
                add_new(all, {{"GROUP", group}, {"BLOCKS", std::clamp<std::int64_t>(blocks / group, 1, 8)}});
        }
        return all;
    }

    [[nodiscard]] Kernel build(const Config& config) const override {
        return compile("draw", text(), config, config.get<int>("GROUP"),
                       {{"Drawn", detail::value_type(dest_.dtype())},
                        {"Scale", detail::value_type(distribution_.scale.dtype)},
                        {"UNIT", distribution_.unit},
                        {"IS_NORMAL", distribution_.is_normal},
                        {"NUMBER", distribution_.number}});
    }

    void enqueue(const CommandQueue& queue, const Config& config, const Kernel& kernel) const override {
        const std::int64_t units = divide_up(dest_.size(), distribution_.is_normal ? 2 : 1);
        const std::int64_t blocks = divide_up(units * distribution_.unit, 8) + 1;
        const auto group = config.get<std::int64_t>("GROUP");
        const auto as_argument = [](const Scalar& scalar) { return Argument{scalar.dtype, scalar.bytes.data()}; };
        queue.launch(kernel, line_of(divide_up(blocks, group * config.get<int>("BLOCKS")), group), elements_of(dest_),
                     offset_of(dest_), dest_.size(), state_, seed_, as_argument(distribution_.shift),
                     as_argument(distribution_.scale));
        advance_stream(queue, state_, seed_, static_cast<std::uint64_t>(units), distribution_.unit);
    }

    void add_outputs(TuningProblem& problem) const override {
        problem.outputs.push_back({dest_});
        problem.in_place.push_back(state_);
    }

    Array state_;
    std::uint64_t seed_;
    Distribution distribution_;
    Array dest_;
};

Checks checks_for_draw(const char* name, const CommandQueue& queue, const Array& state, const Array& dest) {
    Checks checks{name, queue.context()};
    checks.readable("the stream", state);
    checks.writable("dest", dest);
    checks.computable("dest", dest.dtype());
    return checks;
}

void draw(const CommandQueue& queue, const Array& state, std::uint64_t seed, const Distribution& distribution,
          const Array& dest) {
    if (dest.size() == 0) return;
    const bool direct = dest.contiguous() && can_write(dest, {&state, 1});
    const Array dense = direct ? dest : Array{queue.context(), dest.dtype(), dest.shape()};
    BuiltinCall::run_tunable(queue, std::make_shared<DrawCall>(queue.context(), state, seed, distribution, dense));
    if (!direct) queue.copy(dense, dest);
}

/// Whether it is float32, and not float64.
bool checked_narrow(const Checks& checks, const Array& dest, double shift, double scale) {
    if (dest.dtype() != dtype<float> && dest.dtype() != dtype<double>)
        checks.fail("dest must be float32 or float64, but is " + dest.dtype().name());
    if (!(scale >= 0) || !std::isfinite(shift + scale) || !Number{shift}.fits(dest.dtype()) ||
        !Number{scale}.fits(dest.dtype()))
        checks.fail(fmt::format("{} and a spread of {} must be finite in {}, and the spread not negative", shift, scale,
                                dest.dtype().name()));
    return dest.dtype() == dtype<float>;
}

}  // namespace
}  // namespace yoke::kernels

namespace yoke {
inline namespace v2 {

RandomStream::RandomStream(const Context& context, std::uint64_t seed) : seed_{seed}, state_{context, {2}} {
    const CommandQueue queue{context};
    state_.zero(queue);
    queue.finish();
}

void RandomStream::bits(const CommandQueue& queue, const Array& dest) const {
    const kernels::Checks checks = kernels::checks_for_draw("bits", queue, state_, dest);
    if (!kernels::is_integer(dest.dtype()) || dest.dtype().size < 4)
        checks.fail("dest must hold integers of 32 or 64 bits, but is " + dest.dtype().name());
    kernels::draw(queue, state_, seed_, {"bits", dest.dtype().size == 4 ? 1U : 2U}, dest);
}

void RandomStream::uniform(const CommandQueue& queue, const Array& dest, double low, double high) const {
    using namespace kernels;
    const bool narrow = checked_narrow(checks_for_draw("uniform", queue, state_, dest), dest, low, high - low);
    // A draw is bound by arithmetic, so the usual range is worth a kernel that leaves its numbers as they are.
    const char* const plain = narrow ? "random_uniformf(bits)" : "random_uniform(bits)";
    const char* const placed = narrow ? "PLACED(random_uniformf(bits))" : "PLACED(random_uniform(bits))";
    draw(queue, state_, seed_,
         {low == 0 && high == 1 ? plain : placed, narrow ? 1U : 2U, Number{low}.as(dest.dtype()),
          Number{high - low}.as(dest.dtype())},
         dest);
}

void RandomStream::normal(const CommandQueue& queue, const Array& dest, double mean, double stddev) const {
    using namespace kernels;
    const bool narrow = checked_narrow(checks_for_draw("normal", queue, state_, dest), dest, mean, stddev);
    draw(queue, state_, seed_,
         {narrow ? "random_normalf(bits)" : "random_normal(first, second)", narrow ? 2U : 4U,
          Number{mean}.as(dest.dtype()), Number{stddev}.as(dest.dtype()), true},
         dest);
}

void RandomStream::integers(const CommandQueue& queue, const Array& dest, std::int64_t low, std::int64_t high) const {
    using namespace kernels;
    const Checks checks = checks_for_draw("integers", queue, state_, dest);
    const auto number = [](auto value) { return Number{static_cast<long double>(value)}; };
    if (is_floating(dest.dtype())) checks.fail("dest must hold integers, but is " + dest.dtype().name());
    if (low >= high) checks.fail(fmt::format("there are none from {} up to {}", low, high));
    if (!number(low).fits(dest.dtype()) || !number(high - 1).fits(dest.dtype()))
        checks.fail(fmt::format("those from {} up to {} do not fit {}", low, high, describe_range(dest.dtype())));
    const auto first = static_cast<std::uint64_t>(low);
    const std::uint64_t count = static_cast<std::uint64_t>(high) - first;
    const bool wide = count > std::uint64_t{1} << 32U;
    draw(queue, state_, seed_,
         {wide ? "shift + wide_below(first, second, scale)" : "shift + random_below(bits, scale)", wide ? 4U : 2U,
          number(first).as(dtype<std::uint64_t>), number(count).as(dtype<std::uint64_t>)},
         dest);
}

void RandomStream::skip(const CommandQueue& queue, std::uint64_t count, DType dtype) const {
    const kernels::Checks checks{"skip", queue.context()};
    checks.readable("the stream", state_);
    if ((dtype.size != 4 && dtype.size != 8) || !(kernels::is_integer(dtype) || dtype.kind == DType::Kind::real))
        checks.fail("no bits or uniform numbers are " + dtype.name());
    if (count != 0) kernels::advance_stream(queue, state_, seed_, count, dtype.size == 4 ? 1 : 2);
}

}  // namespace v2
}  // namespace yoke
