#include "process.hpp"

#include <yoke/error.hpp>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

namespace yoke::tool {
namespace {

std::vector<char*> null_terminated(std::vector<std::string>& texts) {
    std::vector<char*> pointers(texts.size() + 1);
    std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
    return pointers;
}

}  // namespace

pid_t start_self(std::vector<std::string> arguments, std::vector<std::string> settings, int descriptor, int number) {
    arguments.insert(arguments.begin(), std::filesystem::read_symlink("/proc/self/exe"));
    // The first of two settings of a variable is the one that counts.
    for (char** inherited = environ; *inherited != nullptr; ++inherited) settings.emplace_back(*inherited);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, descriptor, number);
    pid_t child = 0;
    const int error = posix_spawn(&child, arguments[0].c_str(), &actions, nullptr, null_terminated(arguments).data(),
                                  null_terminated(settings).data());
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw Error{"cannot start " + arguments[0] + ": " + std::strerror(error)};
    return child;
}

bool run_self(std::vector<std::string> arguments, std::vector<std::string> settings, const std::string& output_path) {
    const int output = open(output_path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    int status = 0;
    waitpid(start_self(std::move(arguments), std::move(settings), output, STDOUT_FILENO), &status, 0);
    close(output);
    return status == 0;
}

}  // namespace yoke::tool
