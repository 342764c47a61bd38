#include "support/system.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace test {
namespace {

void assign(const std::string& name, const std::optional<std::string>& value) {
    value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
}

}  // namespace

std::string built(const std::string& relative_path) {
    return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / relative_path;
}

std::vector<fs::path> files_in(const TemporaryFolder& folder) {
    return {fs::directory_iterator{folder.path()}, fs::directory_iterator{}};
}

void write_file(const fs::path& path, const std::string& bytes) {
    fs::create_directories(path.parent_path());
    std::ofstream{path, std::ios::binary} << bytes;
}

std::string read_file(const fs::path& path) {
    std::ostringstream bytes;
    bytes << std::ifstream{path, std::ios::binary}.rdbuf();
    return bytes.str();
}

ScopedVariable::ScopedVariable(std::string name, const std::optional<std::string>& value) : name_{std::move(name)} {
    if (const char* previous = std::getenv(name_.c_str())) previous_ = previous;
    assign(name_, value);
}

ScopedVariable::~ScopedVariable() {
    assign(name_, previous_);
}

FreshCaches::FreshCaches() {
    // PoCL's own cache is not safe between processes, so it is shared only if the caller chose one.
    if (std::getenv("POCL_CACHE_DIR") == nullptr) pocl_.emplace("POCL_CACHE_DIR", folder_ / "pocl");
}

Outcome run(const std::vector<std::string>& command, const std::map<std::string, std::string>& variables) {
    std::vector<std::string> words{"timeout", "-s", "KILL", "2400", "env"};
    for (const auto& [name, value] : variables) words.push_back(std::string{name}.append("=").append(value));
    words.insert(words.end(), command.begin(), command.end());
    std::vector<char*> arguments(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();

    const TemporaryFolder folder;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (folder / "out").c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (folder / "err").c_str(), O_WRONLY | O_CREAT, 0600);
    pid_t child = 0;
    int status = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (status != 0 || waitpid(child, &status, 0) != child) throw std::runtime_error{"cannot run " + command.at(0)};
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(folder / "out"),
            read_file(folder / "err")};
}

Outcome run_scenario(const std::string& name, const std::map<std::string, std::string>& variables) {
    return run({built("bin/yoke_scenarios"), name}, variables);
}

}  // namespace test
