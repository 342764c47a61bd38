#include "tuning/rig.hpp"

#include "array/aliasing.hpp"
#include "array/copy/host_copy.hpp"
#include "base/access.hpp"
#include "base/fail.hpp"
#include "base/log.hpp"
#include "runtime/command/queue_state.hpp"
#include "tuning/compare.hpp"
#include "tuning/energy.hpp"

#include <algorithm>
#include <chrono>

namespace yoke::detail {
namespace {

// NVIDIA's OpenCL reports only its first-level caches.
constexpr std::size_t least_assumed_cache = std::size_t{64} << 20U;

// The markers round a single run add a few microseconds to it, and not the same for every kernel.
constexpr double longest_batched_run = 50e-6;
constexpr double seconds_in_batch = 400e-6;
constexpr double most_runs_in_batch = 64;

// With every bit set, a real is NaN.
constexpr std::byte poison_byte{0xff};

/// An array of this shape and dtype whose every element has these bytes.
Array repeated(const CommandQueue& queue, const Array& like, const std::vector<std::byte>& element) {
    const Array one{queue.context(), like.dtype(), {}};
    one.set(queue, Array::borrow(element.data(), like.dtype(), {}));
    return one.broadcast_to(like.shape());
}

bool is_all(const Array& on_host, std::byte value) {
    return std::ranges::all_of(on_host.buffer().host(), [&](std::byte byte) { return byte == value; });
}

/// A number that is not 0, and is safe even as an index.
std::vector<std::byte> harmless_element(DType type) {
    const bool floating = type.kind == DType::Kind::real || type.kind == DType::Kind::complex;
    std::vector element(type.size, std::byte(floating ? 0x3c : 0));
    if (!floating) element.front() = std::byte{1};
    return element;
}

/// Empty if two contiguous arrays on the host have the same bytes.
std::string first_change(const Array& now, const Array& before) {
    const DType bits{DType::Kind::opaque, now.dtype().size};
    return first_difference(now.reinterpret(bits), before.reinterpret(bits), {});
}

}  // namespace

Rig::Rig(const Context& context, const TuningProblem& problem, bool flush_cache) : queue_{context} {
    // A fault in earlier work must not be laid at the first candidate's door.
    drain();
    const auto overlaps = [](const Array& array) {
        return [&array](const Array& other) { return may_overlap(array, other); };
    };
    for (const Array& array : problem.in_place) {
        in_place_.push_back({array, {context, array.dtype(), array.shape()}});
        queue_.copy(array, in_place_.back().copy);
    }
    for (const Array& array : problem.read_only) {
        if (std::ranges::any_of(problem.in_place, overlaps(array)) ||
            std::ranges::any_of(problem.outputs, overlaps(array), &TuningOutput::array)) {
            fail("read-only array {} of {} overlaps one that is written", read_only_.size() + 1, problem.name);
        }
        read_only_.push_back({array, array.get(queue_), {array.dtype(), array.shape()}});
    }
    for (const TuningOutput& spec : problem.outputs) {
        const Array& array = spec.array;
        Output& output = outputs_.emplace_back(Output{&spec, {array.dtype(), array.shape()}});
        if (spec.expected) {
            if (spec.expected->shape() != array.shape() || spec.expected->dtype() != array.dtype()) {
                fail("an output is {} of shape {}, but its expected values are {} of shape {}", array.dtype().name(),
                     array.shape().to_string(), spec.expected->dtype().name(), spec.expected->shape().to_string());
            }
            output.reference = spec.expected->get(queue_);
        }
        if (std::ranges::any_of(problem.in_place, overlaps(array))) {
            output.restored = array.get(queue_);
        } else {
            output.poison = repeated(queue_, array, std::vector(array.dtype().size, poison_byte));
        }
    }
    const DeviceInfo& device = context.device().info();
    if (in_place_.empty()) may_repeat_ = true;
    if (flush_cache || (!in_place_.empty() && !problem.allow_batches)) may_repeat_ = false;
    if (flush_cache)
        cache_filler_.emplace(context,
                              std::min(2 * std::max(device.cache_size, least_assumed_cache), device.total_memory / 8));
}

Rig::~Rig() {
    try {
        if (!is_put_back_) put_back();
    } catch (const std::exception& error) {
        log(Level::warn, "cannot restore the arrays after tuning: {}", error.what());
    }
}

void Rig::put_back() {
    restore();
    queue_.finish();
    is_put_back_ = true;
}

bool Rig::Output::is_as_before_the_run() const {
    return restored ? first_change(on_host, *restored).empty() : is_all(on_host, poison_byte);
}

void Rig::restore() const {
    for (const auto& [array, copy] : in_place_) queue_.copy(copy, array);
}

void Rig::drain() const {
    ContextState& context = *Access::state<CommandQueue>(queue_).context();
    context.drain();
    context.health().require();
}

bool Rig::lacks_reference() const {
    return std::ranges::any_of(outputs_,
                               [](const Output& output) { return !output.reference && !output.spec->accept; });
}

std::optional<double> Rig::run(const TuningProblem::Work& work) {
    const std::size_t untimed_before = untimed_commands_of_this_thread;
    queue_.start();
    try {
        work(queue_);
    } catch (const DeviceLost&) {
        throw;
    } catch (...) {
        static_cast<void>(queue_.stop());
        if (untimed_commands_of_this_thread != untimed_before) drain();
        throw;
    }
    const double seconds = queue_.stop();
    // No time at all means that the work is on another thread's queue, if anywhere.
    if (seconds > 0 && untimed_commands_of_this_thread == untimed_before &&
        !Access::state<CommandQueue>(queue_).shared_natively()) {
        return seconds;
    }
    drain();
    return std::nullopt;
}

std::string Rig::find_and_mend_damaged_input() const {
    std::string fault;
    for (std::size_t i = 0; i < read_only_.size(); ++i) {
        const auto& [array, original, after_run] = read_only_[i];
        array.get(queue_, after_run);
        const std::string change = first_change(after_run, original);
        if (change.empty()) continue;
        array.set(queue_, original);
        if (fault.empty()) fault = fmt::format("it writes to read-only array {}: {}", i + 1, change);
    }
    return fault;
}

std::string Rig::find_wrong_output() const {
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
        const Output& output = outputs_[i];
        output.spec->array.get(queue_, output.on_host);
        // Held against itself, an output fails only for a NaN.
        std::string fault =
            first_difference(output.on_host, output.reference.value_or(output.on_host), output.spec->tolerance);
        if (fault.empty() && output.spec->accept && !output.spec->accept(output.on_host)) fault = "it was not accepted";
        if (!fault.empty()) return fmt::format("output {}: {}", i + 1, fault);
    }
    return {};
}

/// Outputs that a run left as they were may have been overwritten with the same values, such as zeros with zeros.
std::string Rig::find_fault_on_other_contents(const TuningProblem::Work& work) {
    restore();
    for (const Output& output : outputs_) {
        const Array& array = output.spec->array;
        if (is_all(output.on_host, std::byte{0})) {
            queue_.copy(repeated(queue_, array, harmless_element(array.dtype())), array);
        } else {
            array.zero(queue_);
        }
    }
    std::vector<Array> before;
    for (const Output& output : outputs_) before.push_back(output.spec->array.get(queue_));
    run(work);
    bool changes_any = false;
    bool makes_all = true;
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
        const Array after = outputs_[i].spec->array.get(queue_);
        changes_any = changes_any || !first_change(after, before[i]).empty();
        makes_all = makes_all && first_difference(after, outputs_[i].on_host, outputs_[i].spec->tolerance).empty();
    }
    if (!changes_any && !idle_allowed_) return std::string{idle_fault};
    // One that passed before this was known is checked again if it reaches the final round.
    outputs_are_overwritten_ = outputs_are_overwritten_ || makes_all;
    return outputs_are_overwritten_ && !makes_all ? "it leaves unwritten a part of its outputs that others write" : "";
}

std::string Rig::check(const TuningProblem::Work& work) {
    for (const Output& output : outputs_) {
        if (output.poison) queue_.copy(*output.poison, output.spec->array);
    }
    restore();
    // The work may start on another queue.
    queue_.finish();
    std::optional<double> device_time;
    try {
        device_time = run(work);
    } catch (const std::exception&) {
        if (!Access::state<CommandQueue>(queue_).context()->health().lost())
            static_cast<void>(find_and_mend_damaged_input());
        throw;
    }

    if (std::string fault = find_and_mend_damaged_input(); !fault.empty()) return fault;
    if (std::string fault = find_wrong_output(); !fault.empty()) return fault;
    if (!outputs_.empty() && std::ranges::all_of(outputs_, &Output::is_as_before_the_run)) {
        if (std::string fault = find_fault_on_other_contents(work); !fault.empty()) return fault;
    }
    for (Output& output : outputs_) {
        if (!output.reference && !output.spec->accept) output.reference = contiguous_copy(output.on_host);
    }
    by_wall_clock_ = by_wall_clock_ || !device_time;
    return {};
}

bool Rig::passes(const TuningProblem& problem, const Config& config) {
    std::string fault;
    try {
        fault = check(problem.prepare(config));
    } catch (const DeviceLost&) {
        throw;
    } catch (const std::exception& error) {
        fault = error.what();
    }
    if (!fault.empty()) log(Level::info, "{} cannot use {}: {}", problem.name, config.to_string(), fault);
    return fault.empty();
}

std::vector<Array> Rig::outputs_of(const TuningProblem::Work& work) {
    queue_.finish();
    run(work);
    std::vector<Array> copies;
    copies.reserve(outputs_.size());
    for (const Output& output : outputs_) copies.push_back(output.spec->array.get(queue_));
    return copies;
}

double Rig::time(const TuningProblem::Work& work) {
    const double alone = time_alone(work);
    if (by_wall_clock_ || alone > longest_batched_run) return alone;
    if (!may_repeat_) may_repeat_ = changes_nothing_again(work);
    if (!*may_repeat_) return alone;

    const auto runs = static_cast<int>(std::min(seconds_in_batch / alone, most_runs_in_batch));
    const Event start = queue_.marker();
    for (int i = 0; i != runs; ++i) work(queue_);
    const double each = queue_.marker().seconds_since(start) / runs;
    // A batch is the slower only if the device has waited for the host, which is no fault of the kernel's.
    return each > 0 ? std::min(each, alone) : alone;
}

/// Call it after a run.
bool Rig::changes_nothing_again(const TuningProblem::Work& work) {
    std::vector<Array> after_one;
    after_one.reserve(in_place_.size());
    for (const Saved& saved : in_place_) after_one.push_back(saved.array.get(queue_));
    run(work);
    return std::ranges::equal(in_place_, after_one, [&](const Saved& saved, const Array& before) {
        return first_change(saved.array.get(queue_), before).empty();
    });
}

double Rig::energy(const TuningProblem::Work& work, double seconds) {
    const auto enqueue = [&] {
        if (may_repeat_ != true) restore();
        if (by_wall_clock_) queue_.finish();
        work(queue_);
        if (by_wall_clock_) drain();
    };
    return energy_of(queue_, enqueue, seconds);
}

double Rig::time_alone(const TuningProblem::Work& work) {
    restore();
    if (cache_filler_) queue_.zero(*cache_filler_);
    if (!by_wall_clock_) {
        if (const std::optional<double> seconds = run(work)) return *seconds;
        by_wall_clock_ = true;
        return time_alone(work);
    }
    drain();
    const auto start = std::chrono::steady_clock::now();
    work(queue_);
    drain();
    return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
}

}  // namespace yoke::detail
