// Programs that run behind the strict OpenCL double. Each returns 0 if its result is right.
#pragma once

#include "support/traced_scenarios.hpp"

namespace test {

Scenarios strict_scenarios();

}  // namespace test
