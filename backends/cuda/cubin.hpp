// Reading a cubin, which is an ELF file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace yoke::cuda {

bool is_elf(std::string_view image) noexcept;

/// The symbols of its kernels. Throws InvalidArgument if it is truncated: the driver takes no length, and would crash.
std::vector<std::string> cubin_kernels(std::string_view image);

}  // namespace yoke::cuda
