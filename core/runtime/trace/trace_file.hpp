// The file that YOKE_TRACE names, in Chrome's trace format.
#pragma once

#include <yoke/api.hpp>

#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace yoke::detail {

using TraceClock = std::chrono::steady_clock;

/// What a slice of the timeline says.
struct Activity {
    using Fact = std::pair<std::string_view, std::variant<bool, std::size_t, std::string>>;

    std::string_view category;
    std::string name;
    std::vector<Fact> facts{};
};

/// Each write ends with the closing brackets, and the next goes over them. So the file is whole however the process
/// ends.
class TraceFile {
public:
    /// Null if YOKE_TRACE is unset. The first call opens the file, and throws InvalidArgument or Error if it cannot.
    static TraceFile* instance();

    void name_track(int track, std::string_view name);
    void add(int track, const Activity& activity, TraceClock::time_point start, TraceClock::time_point end);

    /// A failure is reported on standard error, and ends the trace but not the program.
    void flush() noexcept;

private:
    explicit TraceFile(const std::string& pattern);

    void append(std::string_view event);
    void flush_locked() noexcept;
    [[nodiscard]] bool write_unwritten() noexcept;

    int process_;
    std::string path_;
    int descriptor_ = -1;
    std::mutex mutex_;
    std::string unwritten_;
    std::size_t written_ = 0;  // Without the closing brackets.
    TraceClock::time_point flushed_at_ = TraceClock::now();
    bool broken_ = false;
};

}  // namespace yoke::detail
