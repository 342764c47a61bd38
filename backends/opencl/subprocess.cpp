#include "opencl/subprocess.hpp"

#include "base/fail.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace yoke::opencl {

namespace fs = std::filesystem;

std::optional<fs::path> find_program(const std::string& name) {
    const char* const path = std::getenv("PATH");
    std::istringstream folders{path != nullptr ? path : ""};
    for (std::string folder; std::getline(folders, folder, ':');) {
        if (const fs::path program = fs::path{folder} / name; access(program.c_str(), X_OK) == 0)
            return fs::absolute(program);
    }
    return std::nullopt;
}

ProgramOutcome run_program(std::vector<std::string> words, const fs::path& folder) {
    std::vector<char*> arguments(words.size() + 1);
    for (std::size_t i = 0; i != words.size(); ++i) arguments[i] = words[i].data();
    const fs::path output = folder / "output";
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    pid_t child = 0;
    const int error = posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) fail<Error>("cannot start {}: {}", words[0], std::generic_category().message(error));
    int status = -1;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return {status == 0, contents_of(output)};
}

std::string contents_of(const fs::path& file) {
    std::ostringstream bytes;
    bytes << std::ifstream{file, std::ios::binary}.rdbuf();
    return bytes.str();
}

}  // namespace yoke::opencl
