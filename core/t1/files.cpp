#include "t1/files.hpp"

#include "t1/limits.hpp"
#include "t1/located.hpp"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <set>
#include <system_error>

namespace yoke::t1 {
namespace {

namespace fs = std::filesystem;

bool is_file(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

/// It does not preprocess: a header too many only means that an edit to it makes the tuning start afresh.
void add_named_files(std::string_view text, const fs::path& beside, const std::vector<fs::path>& folders,
                     std::set<fs::path>& seen, std::string& hashes) {
    constexpr std::size_t longest_name = 255;
    std::vector<fs::path> places{beside};
    places.insert(places.end(), folders.begin(), folders.end());
    for (auto open = text.find_first_of("\"<"); open != std::string_view::npos;
         open = text.find_first_of("\"<", open + 1)) {
        const std::string_view rest = text.substr(open + 1, longest_name);
        const std::size_t close = rest.find_first_of(text[open] == '"' ? "\"\n" : ">\n");
        if (close == std::string_view::npos || rest[close] == '\n') continue;
        for (const fs::path& place : places) {
            const fs::path header = place / rest.substr(0, close);
            if (!is_file(header) || fs::file_size(header) > max_kernel_bytes) continue;
            if (!seen.insert(fs::canonical(header)).second) continue;
            const std::string contents = read_file(header, max_kernel_bytes);
            hashes += hash(contents);
            add_named_files(contents, header.parent_path(), folders, seen, hashes);
        }
    }
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t most_bytes) {
    std::ifstream file{path, std::ios::binary};
    std::string bytes;
    std::array<char, 65536> piece{};
    while (file) {
        file.read(piece.data(), piece.size());
        bytes.append(piece.data(), static_cast<std::size_t>(file.gcount()));
        if (bytes.size() > most_bytes) fail("{}: the file has more than {} bytes", path.string(), most_bytes);
    }
    if (!file.eof()) fail("cannot read {}: {}", path.string(), std::generic_category().message(errno));
    return bytes;
}

fs::path find_file(const fs::path& problem_file, std::string name) {
    std::ranges::replace(name, '\\', '/');  // As written on Windows.
    const fs::path folder = fs::absolute(problem_file).parent_path();
    for (const fs::path& candidate : {folder / name, folder / ".." / name, fs::current_path() / name}) {
        if (is_file(candidate)) return candidate;
    }
    fail("there is no file '{}' in {}, the folder above it, or the working directory", name, folder.string());
}

std::string hash_named_files(std::string_view text, const std::vector<fs::path>& folders) {
    std::set<fs::path> seen;
    std::string hashes;
    add_named_files(text, folders.front(), folders, seen, hashes);
    return hash(hashes);
}

std::string hash(std::string_view bytes) {
    return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

}  // namespace yoke::t1
