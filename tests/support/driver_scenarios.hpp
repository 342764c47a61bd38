// Scenarios that look at the threads and descriptors of their process, or make a driver misbehave.
#pragma once

#include "support/traced_scenarios.hpp"

namespace test {

Scenarios driver_scenarios();

}  // namespace test
