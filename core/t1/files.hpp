// Reading a problem file and the files that it names.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace yoke::t1 {

/// Throws InvalidArgument if it cannot be read, or has more than `most_bytes`.
std::string read_file(const std::filesystem::path& path, std::size_t most_bytes);

/// Looks beside the problem file, then one folder up, then in the working directory. Throws InvalidArgument.
std::filesystem::path find_file(const std::filesystem::path& problem_file, std::string name);

/// A hash of the files that the text names in quotes or angle brackets, and of those that they name.
std::string hash_named_files(std::string_view text, const std::vector<std::filesystem::path>& folders);

std::string hash(std::string_view bytes);

}  // namespace yoke::t1
