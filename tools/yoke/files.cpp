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

std::string read_text(const std::string& path, std::size_t max_bytes) {
    constexpr std::streamsize piece = 1 << 16;
    std::ifstream file{path, std::ios::binary};
    std::string text;
    while (file && text.size() <= max_bytes) {
        const std::size_t before = text.size();
        text.resize(before + piece);
        text.resize(before + static_cast<std::size_t>(file.read(&text[before], piece).gcount()));
    }
    if (text.size() > max_bytes)
        throw InvalidArgument{fmt::format("{}: the file has more than {} bytes", path, max_bytes)};
    if (!file.eof()) throw InvalidArgument{fmt::format("cannot read {}: {}", path, std::strerror(errno))};
    return text;
}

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
