// How a test drives the strict OpenCL double.
#pragma once

#include <yoke/api.hpp>

#include <cstddef>

/// Lets every blocking write land that is still pending.
extern "C" YOKE_API void strict_opencl_land_writes();

/// The number of events that were seen to be complete, and not then waited for.
extern "C" YOKE_API std::size_t strict_opencl_events_only_polled();
