// What the benchmark's rows share.
#pragma once

#include "bench/bare_driver.hpp"

#include <yoke/yoke.hpp>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace yoke::tool {

/// One line of the report.
struct Measurement {
    enum class Unit : std::uint8_t { microseconds, gigabytes_per_second };

    std::string work;
    Unit unit;
    double value;
    std::string baseline_name;
    double baseline;
    /// The least that Yoke's speed over the baseline's should be.
    std::optional<double> target{};

    /// Above 1, Yoke is faster.
    [[nodiscard]] double ratio() const { return unit == Unit::microseconds ? baseline / value : value / baseline; }
};

/// Something to time: `enqueue` some number of times, then `finish` once.
struct Work {
    std::function<void()> enqueue;
    std::function<void()> finish;
};

/// Median wall-clock seconds for one `enqueue` of each. Their batches take turns, so that drift affects both.
std::pair<double, double> time_in_turns(const Work& first, const Work& second, int rounds = 9);

class Bench {
public:
    Bench(const Device& device, bool small);

    [[nodiscard]] const Context& context() const { return context_; }
    [[nodiscard]] const CommandQueue& queue() const { return queue_; }
    [[nodiscard]] const DeviceInfo& device() const { return context_.device().info(); }

    /// Bare CUDA on this card whatever the backend, or else the backend's own driver.
    [[nodiscard]] BareDriver& bare() { return cuda_ ? *cuda_ : own_driver(); }
    [[nodiscard]] BareDriver& own_driver();
    [[nodiscard]] std::unique_ptr<BareDriver> open_another_bare() const {
        return cuda_ ? open_bare_cuda(device()) : open_bare_opencl(device());
    }

    [[nodiscard]] Work on_yoke(std::function<void()> enqueue) const;
    [[nodiscard]] Work on_bare(std::function<void()> enqueue);

    /// A size, and one side of a matrix, as `--small` leaves them.
    [[nodiscard]] std::size_t scaled(std::size_t size) const { return small_ ? size / 64 : size; }
    [[nodiscard]] int scaled_side(int side) const { return small_ && side > 64 ? side / 8 : side; }

    /// Targets hold for a GPU at full size. Against CUDA, OpenCL is to reach 90% of CUDA's.
    [[nodiscard]] std::optional<double> target(double for_cuda) const;
    [[nodiscard]] std::optional<double> target_on_any_backend(double ratio) const;

    /// Two rates for moving the same bytes.
    [[nodiscard]] Measurement compare_rates(std::string work, std::size_t bytes, const Work& yoke,
                                            const std::string& baseline_name, const Work& baseline);

    /// Beside the driver's device-to-device copy of 1 GiB. `bytes` counts each byte that is read or written once.
    [[nodiscard]] Measurement compare_with_copy(std::string work, std::size_t bytes, const Work& yoke);

    /// The time of a call that is too small to keep the device busy, beside the backend's bare launch of an empty
    /// kernel.
    [[nodiscard]] Measurement compare_with_bare_launch(std::string work, const std::function<void()>& call);

    /// On a CPU, adds the work of the last result again, beside a single-threaded loop that does the same.
    void add_beside_plain_loop(std::vector<Measurement>& results, std::size_t bytes, const Work& yoke,
                               const std::function<void()>& loop) const;

    /// Bare device memory that holds random data.
    [[nodiscard]] BareMemory random_memory(std::size_t bytes);

private:
    Context context_;
    CommandQueue queue_;
    bool small_;
    std::unique_ptr<BareDriver> cuda_;
    std::unique_ptr<BareDriver> opencl_;
    BareMemory copy_src_;
    BareMemory copy_dest_;
};

/// A row checks its result before it times anything.
void require_right(bool right, const std::string& what);

using Measurements = std::vector<Measurement>;

inline constexpr std::size_t mebibyte = std::size_t{1} << 20U;
inline constexpr std::size_t gibibyte = std::size_t{1} << 30U;

}  // namespace yoke::tool
