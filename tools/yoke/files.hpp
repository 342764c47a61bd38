// Writing whole text files.
#pragma once

#include <string>

namespace yoke::tool {

/// Throws Error, naming the file and the cause. A regular file at `path` is then as it was.
void write_text(const std::string& path, const std::string& text);

}  // namespace yoke::tool
