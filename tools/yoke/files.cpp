#include "files.hpp"

#include <yoke/error.hpp>

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

namespace yoke::tool {

namespace fs = std::filesystem;

void write_text(const std::string& path, const std::string& text) {
    std::error_code ignored;
    // Renaming would replace a device, a pipe or a link, rather than write to it.
    const fs::file_status old = fs::symlink_status(path, ignored);
    const bool in_place = fs::exists(old) && !fs::is_regular_file(old);
    const std::string written = in_place ? path : fmt::format("{}.{}.tmp", path, getpid());
    std::ofstream file{written, std::ios::binary};
    file << text;
    file.close();
    if (file && (in_place || std::rename(written.c_str(), path.c_str()) == 0)) return;
    const std::string cause = std::strerror(errno);
    if (!in_place) fs::remove(written, ignored);
    throw Error{fmt::format("cannot write {}: {}", path, cause)};
}

}  // namespace yoke::tool
