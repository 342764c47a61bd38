// Kernels' parameters. The driver knows only their sizes; their types are in the mangled names.
#pragma once

#include "backend/signature.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace yoke::cuda {

/// For an `extern "C"` kernel, the parameters are of unknown kind.
backend::Signature signature_of(const std::string& symbol, const std::vector<std::size_t>& parameter_sizes);

/// Empty for an `extern "C"` kernel.
std::optional<std::size_t> parameter_count(const std::string& symbol);

/// Those of all kernels in a PTX text.
std::vector<backend::Signature> ptx_signatures(std::string_view ptx);

/// A kernel's `__launch_bounds__`, or 0.
std::int64_t ptx_launch_bound(std::string_view ptx, const std::string& symbol);

}  // namespace yoke::cuda
