#include "t1/files.hpp"

#include "t1/fail.hpp"
#include "t1/limits.hpp"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <set>
#include <system_error>

namespace yoke::tool::t1 {
namespace {

namespace fs = std::filesystem;

bool is_file(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

/// It does not preprocess: a header too many only means that an edit to it makes the tuning start afresh.
void add_headers(std::string_view source, const std::array<fs::path, 2>& folders, std::set<fs::path>& seen,
                 std::string& hashes) {
    constexpr std::string_view directive = "include";
    for (auto at = source.find(directive); at != std::string_view::npos; at = source.find(directive, at + 1)) {
        const std::size_t open = source.find_first_not_of(" \t", at + directive.size());
        if (open == std::string_view::npos || source[open] != '"') continue;
        const std::string_view name = source.substr(open + 1, source.find_first_of("\"\n", open + 1) - open - 1);
        for (const fs::path& folder : folders) {
            const fs::path header = folder / name;
            if (!is_file(header) || !seen.insert(fs::canonical(header)).second) continue;
            const std::string text = read_file(header, max_kernel_bytes);
            hashes += hash(text);
            add_headers(text, {header.parent_path(), folders.back()}, seen, hashes);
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

std::string hash_headers(std::string_view source, const fs::path& folder) {
    std::set<fs::path> seen;
    std::string hashes;
    add_headers(source, {folder, folder}, seen, hashes);
    return hash(hashes);
}

std::string hash(std::string_view bytes) {
    return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

}  // namespace yoke::tool::t1
