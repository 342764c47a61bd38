// A picture of a field.
#pragma once

#include <yoke/host_array.hpp>

#include <string>

namespace water {

/// The bytes of a PNG file, 768 pixels along its longer side, from pale at the least value to dark at the greatest.
std::string draw_png(const yoke::HostArray<float>& field);

}  // namespace water
