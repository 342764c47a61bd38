// Reading a recording's order from its drawing.
#pragma once

#include <yoke/recording.hpp>

#include <sstream>
#include <string>

namespace test {

/// Such as "0>1 0>2", if the second and third commands each wait for the first.
inline std::string edges_of(const yoke::Recording& recording) {
    std::istringstream drawing{recording.to_graphviz()};
    std::string edges;
    for (std::string line; std::getline(drawing, line);) {
        std::istringstream words{line};
        std::string from;
        std::string arrow;
        std::string to;
        if (!(words >> from >> arrow >> to) || arrow != "->") continue;
        constexpr std::size_t prefix = std::string_view{"command"}.size();
        edges += (edges.empty() ? "" : " ") + from.substr(prefix) + ">" + to.substr(prefix, to.size() - prefix - 1);
    }
    return edges;
}

}  // namespace test
