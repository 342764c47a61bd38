#include "support/trace.hpp"

#include "support/system.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace test {

std::vector<TraceSlice> read_trace(const std::string& path) {
    const nlohmann::json trace = nlohmann::json::parse(read_file(path));
    std::map<int, std::string> tracks;
    std::vector<TraceSlice> slices;
    for (const nlohmann::json& event : trace.at("traceEvents")) {
        if (event.at("ph") == "M") {
            if (event.at("name") == "thread_name") tracks[event.at("tid")] = event.at("args").at("name");
            continue;
        }
        const double start = event.at("ts").get<double>() * 1e-6;
        TraceSlice slice{tracks.at(event.at("tid")),
                         event.at("cat"),
                         event.at("name"),
                         start,
                         start + event.at("dur").get<double>() * 1e-6,
                         {}};
        for (const auto& fact : event.at("args").items()) slice.facts[fact.key()] = fact.value().dump();
        slices.push_back(std::move(slice));
    }
    return slices;
}

std::vector<TraceSlice> on_track(const std::vector<TraceSlice>& slices, const std::string& track) {
    std::vector<TraceSlice> chosen;
    std::ranges::copy_if(slices, std::back_inserter(chosen),
                         [&](const TraceSlice& slice) { return slice.track == track; });
    return chosen;
}

std::string summary(const std::vector<TraceSlice>& slices) {
    std::string text;
    for (const TraceSlice& slice : slices) {
        text += (text.empty() ? "" : ", ") + slice.name;
        if (slice.facts.contains("bytes")) text += " " + slice.facts.at("bytes");
    }
    return text;
}

}  // namespace test
