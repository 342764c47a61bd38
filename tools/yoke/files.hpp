// Reading and writing whole text files.
#pragma once

#include <string>

namespace yoke::tool {

/// Throws InvalidArgument if the file cannot be read, or has more than `max_bytes`. It may be a pipe.
std::string read_text(const std::string& path, std::size_t max_bytes);

/// Throws Error, naming the file and the cause. A regular file at `path` is then as it was.
void write_text(const std::string& path, const std::string& text);

}  // namespace yoke::tool
