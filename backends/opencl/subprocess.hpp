// Running a vendor's compiler as a program of its own.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace yoke::opencl {

/// Looks on the PATH.
std::optional<std::filesystem::path> find_program(const std::string& name);

struct ProgramOutcome {
    bool succeeded = false;
    std::string output;  ///< Of both streams.
};

/// Runs a command in a folder, which it leaves a file in. No shell reads the words. Throws Error if it cannot start.
ProgramOutcome run_program(std::vector<std::string> words, const std::filesystem::path& folder);

/// Empty if there is no such file.
std::string contents_of(const std::filesystem::path& file);

}  // namespace yoke::opencl
