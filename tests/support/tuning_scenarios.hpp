// A program that tunes, for tests of what outlives its process.
#pragma once

#include "support/traced_scenarios.hpp"

namespace test {

Scenarios tuning_scenarios();

}  // namespace test
