#pragma once

#include "runtime/trace/trace_file.hpp"

namespace yoke::detail {

/// Puts a scope on the calling thread's track, if there is a trace.
class HostSlice {
public:
    HostSlice(std::string_view category, std::string name) : activity_{category, std::move(name)} {}
    ~HostSlice();
    HostSlice(const HostSlice&) = delete;
    HostSlice& operator=(const HostSlice&) = delete;

    void note(std::string_view name, const auto& value) { activity_.facts.emplace_back(name, value); }

private:
    TraceFile* file_ = TraceFile::instance();
    Activity activity_;
    TraceClock::time_point start_ = TraceClock::now();
};

}  // namespace yoke::detail
