#pragma once

#include <map>
#include <string>

namespace test {

using Scenarios = std::map<std::string, int (*)()>;

Scenarios traced_scenarios();

}  // namespace test
