#include "bench/bench.hpp"

#include "data.hpp"

#include <algorithm>
#include <chrono>

namespace yoke::tool {
namespace {

// Long enough that the wait at its end is under a thousandth of it.
constexpr double batch_seconds = 0.02;

double seconds_each(const Work& work, int count) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < count; ++i) work.enqueue();
    work.finish();
    return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count() / count;
}

class Timer {
public:
    explicit Timer(const Work& work) : work_{work} {
        seconds_each(work, 1);
        count_ = static_cast<int>(std::clamp(batch_seconds / seconds_each(work, 1), 1.0, 1000.0));
    }

    void run_batch() {
        // The GPU takes a moment to switch from the other work's context.
        if (count_ > 1) seconds_each(work_, 1);
        times_.push_back(seconds_each(work_, count_));
    }

    [[nodiscard]] double seconds() const { return median(times_); }

private:
    const Work& work_;
    int count_ = 1;
    std::vector<double> times_;
};

double gigabytes_per_second(std::size_t bytes, double seconds) {
    return static_cast<double>(bytes) / seconds / 1e9;
}

}  // namespace

std::pair<double, double> time_in_turns(const Work& first, const Work& second, int rounds) {
    Timer first_timer{first};
    Timer second_timer{second};
    for (int round = 0; round < rounds; ++round) {
        first_timer.run_batch();
        second_timer.run_batch();
    }
    return {first_timer.seconds(), second_timer.seconds()};
}

void require_right(bool right, const std::string& what) {
    if (!right) throw Error{"the result of " + what + " is wrong"};
}

Bench::Bench(const Device& device, bool small)
    : context_{device}, queue_{context_}, small_{small}, cuda_{open_bare_cuda(device.info())} {}

BareDriver& Bench::own_driver() {
    if (cuda_ && device().capabilities.native_language == Language::cuda) return *cuda_;
    if (!opencl_) opencl_ = open_bare_opencl(device());
    return *opencl_;
}

Work Bench::on_yoke(std::function<void()> enqueue) const {
    return {std::move(enqueue), [this] { queue_.finish(); }};
}

Work Bench::on_bare(std::function<void()> enqueue) {
    return {std::move(enqueue), [this] { bare().finish(); }};
}

std::optional<double> Bench::target(double for_cuda) const {
    return target_on_any_backend(device().capabilities.native_language == Language::cuda ? for_cuda : 0.9 * for_cuda);
}

std::optional<double> Bench::target_on_any_backend(double ratio) const {
    return cuda_ && !small_ ? std::optional{ratio} : std::nullopt;
}

Measurement Bench::compare_rates(std::string work, std::size_t bytes, const Work& yoke,
                                 const std::string& baseline_name, const Work& baseline) {
    const auto [seconds, baseline_seconds] = time_in_turns(yoke, baseline);
    return {std::move(work), Measurement::Unit::gigabytes_per_second, gigabytes_per_second(bytes, seconds),
            bare().name() + " " + baseline_name, gigabytes_per_second(bytes, baseline_seconds)};
}

Measurement Bench::compare_with_copy(std::string work, std::size_t bytes, const Work& yoke) {
    const std::size_t size = scaled(gibibyte);
    if (!copy_src_) {
        copy_src_ = random_memory(size);
        copy_dest_ = bare().allocate(size);
    }
    Measurement result =
        compare_rates(std::move(work), bytes, yoke, "copy", on_bare([&] { bare().copy(copy_src_, copy_dest_, size); }));
    result.baseline *= static_cast<double>(2 * size) / static_cast<double>(bytes);
    return result;
}

Measurement Bench::compare_with_bare_launch(std::string work, const std::function<void()>& call) {
    constexpr int batch = 1000;
    BareDriver& driver = own_driver();
    const BareMemory array = driver.allocate(128);
    // Each batch ends with a wait, so that no launch is held up by a full queue.
    const auto through_yoke = [&] {
        for (int i = 0; i < batch; ++i) call();
        queue_.finish();
    };
    const auto direct = [&] {
        driver.launch_empty(array, batch);
        driver.finish();
    };
    const auto [seconds, bare_seconds] = time_in_turns({through_yoke, [] {}}, {direct, [] {}}, 41);
    return {std::move(work), Measurement::Unit::microseconds, seconds * 1e6 / batch, driver.name() + " launch",
            bare_seconds * 1e6 / batch};
}

void Bench::add_beside_plain_loop(Measurements& results, std::size_t bytes, const Work& yoke,
                                  const std::function<void()>& loop) const {
    if (device().kind != DeviceKind::cpu) return;
    const auto [seconds, loop_seconds] = time_in_turns(yoke, {loop, [] {}});
    results.push_back({results.back().work, Measurement::Unit::gigabytes_per_second,
                       gigabytes_per_second(bytes, seconds), "plain loop", gigabytes_per_second(bytes, loop_seconds),
                       small_ ? std::nullopt : std::optional{1.0}});
}

BareMemory Bench::random_memory(std::size_t bytes) {
    const Array data = random_array(dtype<float>, {(bytes + 3) / 4});
    BareMemory memory = bare().allocate(bytes);
    bare().upload(data.buffer().host().data(), memory, bytes);
    bare().finish();
    return memory;
}

}  // namespace yoke::tool
