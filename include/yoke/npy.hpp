// NumPy's .npy files.
#pragma once

#include <yoke/api.hpp>
#include <yoke/array.hpp>
#include <yoke/host_array.hpp>

#include <string>

namespace yoke {
inline namespace v2 {

/// Reads a file of either byte order and either axis order into a contiguous array in ordinary host memory.
/// Throws Error, which names the file and the cause.
YOKE_API Array load_npy(const std::string& path);

/// The same, and throws InvalidArgument if the file's dtype is not `expected`.
YOKE_API Array load_npy(const std::string& path, DType expected);

/// The same, typed.
template <typename T>
HostArray<T> load_npy(const std::string& path) {
    return HostArray<T>{load_npy(path, dtype<T>)};
}

/// Writes a host array or view. Throws InvalidArgument for an array on the device, or Error if the file cannot be
/// written; a file already at `path` is then as it was.
YOKE_API void save_npy(const std::string& path, const Array& array);

}  // namespace v2
}  // namespace yoke
