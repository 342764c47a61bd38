#include "tune/progress.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <string>

namespace yoke::tool {
namespace {

constexpr std::size_t bar_width = 20;
constexpr const char* clear_line = "\r\033[K";

std::size_t terminal_columns() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0 ? size.ws_col : 80;
}

}  // namespace

Progress::Progress(double start) : start_fraction_{start}, terminal_{isatty(STDERR_FILENO) != 0} {}

Progress::~Progress() {
    if (terminal_) std::fputs(clear_line, stderr);
}

void Progress::update(double fraction, std::string_view note) {
    fraction = std::clamp(fraction, 0.0, 1.0);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
    const auto left = static_cast<long>(
        fraction > start_fraction_ ? elapsed.count() * (1 - fraction) / (fraction - start_fraction_) : 0);
    const std::string line = fmt::format("[{:.<{}}] {:3.0f}%  {}:{:02} left  {}",
                                         std::string(static_cast<std::size_t>(fraction * bar_width), '#'), bar_width,
                                         100 * fraction, left / 60, left % 60, note);
    if (terminal_) {
        // A line that wraps cannot be redrawn.
        fmt::print(stderr, "{}{}", clear_line, line.substr(0, terminal_columns() - 1));
    } else if (const auto tenths = static_cast<int>(fraction * 10); tenths > tenths_written_) {
        tenths_written_ = tenths;
        fmt::print(stderr, "{}\n", line);
    }
}

}  // namespace yoke::tool
