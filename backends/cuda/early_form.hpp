// Early forms of kernels, by CUDA's programmatic dependent launch.
#pragma once

#include "backend/source.hpp"

#include <string>
#include <string_view>

namespace yoke::cuda {

/// Turns the kernels of a portable text into plain functions, and adds a kernel that waits and then calls one of them.
std::string with_early_form(const std::string& text, const backend::Source& source);

/// That kernel's address, for NVRTC to instantiate.
std::string early_form_expression(const backend::Source& source);

/// Whether the PTX of such a text does what the kernel does, even if it starts early.
bool may_start_early(std::string_view ptx);

}  // namespace yoke::cuda
