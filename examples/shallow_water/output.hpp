// Writing the results: all of them, or none.
#pragma once

#include <yoke/host_array.hpp>

#include <filesystem>

namespace water {

/// Throws, naming the cause, if `write_output` could not write there. It leaves nothing behind.
void require_writable(const std::filesystem::path& folder);

/// Writes h.npy, hu.npy, hv.npy and h.png. The folder is made if its parent exists.
void write_output(const std::filesystem::path& folder, const yoke::HostArray<float>& h,
                  const yoke::HostArray<float>& hu, const yoke::HostArray<float>& hv);

}  // namespace water
