// The command line.
#pragma once

#include "scenario.hpp"

#include <optional>
#include <string>

namespace water {

struct Options {
    std::optional<std::string> help;  ///< The text to print, in place of a run.
    Scenario scenario = Scenario::drop;
    yoke::Shape size{512, 512};
    std::optional<std::string> depth_file;
    double length = 100;
    double seconds = 12;
    bool periodic = false;
    std::string output = "water";
    bool tune = false;
    bool bench = false;
};

/// Throws std::invalid_argument, which names the option.
Options parse_options(int argc, const char* const* argv);

}  // namespace water
