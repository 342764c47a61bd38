// Files, environment variables and child processes for tests.
#pragma once

#include "temporary_folder.hpp"

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace test {

namespace fs = std::filesystem;

/// A path within the build folder, found from the running program so that the folder can move.
std::string built(const std::string& relative_path);

using yoke::tool::TemporaryFolder;

std::vector<fs::path> files_in(const TemporaryFolder& folder);

/// Creates the folders on the way.
void write_file(const fs::path& path, const std::string& bytes);
std::string read_file(const fs::path& path);

/// Sets a variable, or with no value unsets it, for a scope.
class ScopedVariable {
public:
    ScopedVariable(std::string name, const std::optional<std::string>& value);
    ~ScopedVariable();
    ScopedVariable(const ScopedVariable&) = delete;
    ScopedVariable& operator=(const ScopedVariable&) = delete;

private:
    std::string name_;
    std::optional<std::string> previous_;
};

/// Gives a run of tests caches and a store of its own, so that none depends on an earlier run.
class FreshCaches {
public:
    FreshCaches();

private:
    TemporaryFolder folder_;
    ScopedVariable cache_{"YOKE_CACHE_DIR", folder_ / "yoke"};
    ScopedVariable store_{"YOKE_TUNE_DB", folder_ / "tuning.db"};
    ScopedVariable mode_{"YOKE_TUNE", std::nullopt};
    std::optional<ScopedVariable> pocl_;
};

struct Outcome {
    int status = 0;  ///< The exit status, or 128 plus the signal.
    std::string out;
    std::string err;
};

/// Runs a program with these variables added to the environment. After forty minutes it is killed.
Outcome run(const std::vector<std::string>& command, const std::map<std::string, std::string>& variables = {});

/// Runs one of the programs in scenarios.cpp.
Outcome run_scenario(const std::string& name, const std::map<std::string, std::string>& variables = {});

}  // namespace test
