#include "tuning/rig.hpp"

#include "backend/fail.hpp"
#include "copy/host_copy.hpp"
#include "runtime/context_state.hpp"
#include "support/access.hpp"
#include "support/log.hpp"
#include "tuning/compare.hpp"

#include <algorithm>

namespace yoke {
inline namespace v2 {
namespace detail {
namespace {

// NVIDIA's OpenCL reports only its first-level caches.
constexpr std::size_t least_assumed_cache = std::size_t{64} << 20U;

/// With every bit set, a real is NaN.
Array poison_for(const CommandQueue& queue, const Array& array) {
    const std::vector bits(array.dtype().size, std::byte{0xff});
    const Array one{queue.context(), array.dtype(), {}};
    one.set(queue, Array::borrow(bits.data(), array.dtype(), {}));
    return one.broadcast_to(array.shape());
}

}  // namespace

Rig::Rig(const Context& context, const TuningProblem& problem, bool flush_cache) : queue_{context} {
    Access::state(context).drain();
    // A fault in earlier work must not be laid at the first candidate's door.
    Access::state(context).health().require();
    for (const Array& array : problem.in_place) {
        queue_.copy(array, saved_.emplace_back(array, Array{context, array.dtype(), array.shape()}).second);
    }
    for (const TuningOutput& spec : problem.outputs) {
        const Array& array = spec.array;
        Output& output = outputs_.emplace_back(Output{&spec, {array.dtype(), array.shape()}, {}, {}});
        if (spec.expected) {
            if (spec.expected->shape() != array.shape() || spec.expected->dtype() != array.dtype()) {
                fail("an output is {} of shape {}, but its expected values are {} of shape {}", array.dtype().name(),
                     array.shape().to_string(), spec.expected->dtype().name(), spec.expected->shape().to_string());
            }
            output.reference = spec.expected->get(queue_);
        }
        const auto is_this = [&](const Array& other) {
            return other.buffer() == array.buffer() && other.offset() == array.offset();
        };
        if (std::ranges::none_of(problem.in_place, is_this)) output.poison = poison_for(queue_, array);
    }
    const DeviceInfo& device = context.device().info();
    if (flush_cache)
        cache_filler_.emplace(context,
                              std::min(2 * std::max(device.cache_size, least_assumed_cache), device.total_memory / 8));
}

Rig::~Rig() {
    try {
        restore();
        queue_.finish();
    } catch (const std::exception& error) {
        log(Level::warn, "cannot restore the arrays after tuning: {}", error.what());
    }
}

void Rig::restore() const {
    for (const auto& [array, copy] : saved_) queue_.copy(copy, array);
}

bool Rig::lacks_reference() const {
    return std::ranges::any_of(outputs_,
                               [](const Output& output) { return !output.reference && !output.spec->accept; });
}

std::string Rig::check(const TuningProblem::Work& work) {
    for (const Output& output : outputs_) {
        if (output.poison) queue_.copy(*output.poison, output.spec->array);
    }
    restore();
    work(queue_);
    queue_.finish();

    for (std::size_t i = 0; i < outputs_.size(); ++i) {
        const Output& output = outputs_[i];
        output.spec->array.get(queue_, output.on_host);
        // Held against itself, an output fails only for a NaN.
        std::string fault =
            first_difference(output.on_host, output.reference.value_or(output.on_host), output.spec->tolerance);
        if (fault.empty() && output.spec->accept && !output.spec->accept(output.on_host)) fault = "it was not accepted";
        if (!fault.empty()) return fmt::format("output {}: {}", i + 1, fault);
    }
    for (Output& output : outputs_) {
        if (!output.reference && !output.spec->accept) output.reference = contiguous_copy(output.on_host);
    }
    return {};
}

double Rig::time(const TuningProblem::Work& work) {
    restore();
    if (cache_filler_) queue_.zero(*cache_filler_);
    queue_.start();
    work(queue_);
    return queue_.stop();
}

}  // namespace detail
}  // namespace v2
}  // namespace yoke
