#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace yoke::tool {

/// Starts this program again, with `settings` ("NAME=value") over its environment, and `descriptor` as its number
/// `number`. Throws Error.
pid_t start_self(std::vector<std::string> arguments, std::vector<std::string> settings, int descriptor, int number);

}  // namespace yoke::tool
