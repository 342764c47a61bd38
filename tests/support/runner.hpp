// Running Catch2 so that tests which cannot run are reported as skipped, which version 2 cannot do by itself.
#pragma once

#include <map>
#include <string>

namespace test {

/// `available` says, for each tag that names a need such as "[cuda]", whether it is met. Returns the exit status.
int run_tests(int argc, const char* const* argv, const std::map<std::string, bool>& available);

}  // namespace test
