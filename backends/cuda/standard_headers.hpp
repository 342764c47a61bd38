// NVRTC has no standard headers, so these stand in for the ones that device code commonly includes.
#pragma once

#include <string>
#include <vector>

namespace yoke::cuda {

struct Header {
    std::string name;
    std::string text;
};

const std::vector<Header>& standard_headers();

}  // namespace yoke::cuda
