#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace yoke::tool {

/// Starts this program again, with `settings` ("NAME=value") over its environment, and `descriptor` as its number
/// `number`. Throws Error.
pid_t start_self(std::vector<std::string> arguments, std::vector<std::string> settings, int descriptor, int number);

/// Runs it to its end, with its standard output in a file. Returns whether it succeeded.
bool run_self(std::vector<std::string> arguments, std::vector<std::string> settings, const std::string& output_path);

}  // namespace yoke::tool
