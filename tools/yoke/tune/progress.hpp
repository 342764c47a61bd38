// Progress on standard error.
#pragma once

#include <chrono>
#include <string_view>

namespace yoke::tool {

/// A bar that redraws itself on a terminal. Elsewhere it writes a line for each tenth.
class Progress {
public:
    /// `start` is the fraction that an earlier run has done.
    explicit Progress(double start);
    ~Progress();
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;

    /// `fraction` is from 0 to 1.
    void update(double fraction, std::string_view note);

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    double start_fraction_;
    bool terminal_;
    int tenths_written_ = 0;
};

}  // namespace yoke::tool
