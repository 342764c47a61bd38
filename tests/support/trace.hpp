// Reading what YOKE_TRACE writes.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace test {

struct TraceSlice {
    std::string track;
    std::string category;
    std::string name;
    double start = 0;  ///< In seconds of std::chrono::steady_clock, as is `end`.
    double end = 0;
    std::map<std::string, std::string> facts;  ///< The values are JSON.
};

/// The slices in the file's order. Throws unless it is valid JSON, and each slice's track has a name.
std::vector<TraceSlice> read_trace(const std::string& path);

std::vector<TraceSlice> on_track(const std::vector<TraceSlice>& slices, const std::string& track);

/// The names, each followed by its bytes if it has any, with commas between them.
std::string summary(const std::vector<TraceSlice>& slices);

}  // namespace test
