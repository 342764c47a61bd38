// `yoke selftest`: running the parts, each in a process of its own, and printing the report.
#include "commands.hpp"
#include "process.hpp"
#include "selftest/parts.hpp"

#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <sstream>

namespace yoke::tool {
namespace {

constexpr unsigned seconds_for_part = 600;

double seconds_since(std::chrono::steady_clock::time_point start) {
    return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
}

void print_notes(const char* verdict, const std::vector<std::string>& notes) {
    constexpr int most_lines = 12;
    for (const std::string& note : notes) {
        std::istringstream lines{note};
        std::string line;
        for (int i = 0; i != most_lines && std::getline(lines, line); ++i)
            fmt::print("  {:<8}{}\n", i == 0 ? verdict : "", line);
    }
}

int run_part(const selftest::Part& part) {
    // A driver that hangs is reported too.
    alarm(seconds_for_part);
    const auto start = std::chrono::steady_clock::now();
    selftest::Trial trial{Context{default_device()}};
    part.check(trial);
    fmt::print("{:<12} {:>3} passed {:>3} failed {:>3} skipped {:>6.1f} s\n", part.name, trial.passed(),
               trial.failed().size(), trial.skipped().size(), seconds_since(start));
    print_notes("FAILED", trial.failed());
    print_notes("skipped", trial.skipped());
    return trial.failed().empty() ? 0 : 1;
}

/// A driver may crash, and the report should outlive it.
bool passes_apart(const selftest::Part& part) {
    std::fflush(stdout);
    int status = -1;
    waitpid(start_self({"selftest", "--worker", part.name}, {}, STDOUT_FILENO, STDOUT_FILENO), &status, 0);
    if (WIFSIGNALED(status)) {
        fmt::print("{:<12} FAILED: {}\n", part.name,
                   WTERMSIG(status) == SIGALRM ? fmt::format("it took more than {} s", seconds_for_part)
                                               : fmt::format("the process died: {}", strsignal(WTERMSIG(status))));
    }
    return status == 0;
}

void print_heading(const DeviceInfo& device) {
    utsname system{};
    uname(&system);
    const DeviceCapabilities& has = device.capabilities;
    fmt::print("yoke {} on {} {} {}\n", YOKE_VERSION, system.sysname, system.release, system.machine);
    fmt::print("{}, through {}: {}, driver {}\n", device.name, device.backend, device.platform, device.driver_version);
    fmt::print("Work-groups of {}, sub-groups of {}, {} KiB of local memory; float64: {}; 64-bit atomics: {}\n\n",
               device.limits.work_group_size, has.sub_group_size, device.limits.local_memory >> 10U,
               has.float64 ? "yes" : "no", has.atomics64 ? "yes" : "no");
}

}  // namespace

std::vector<std::string> selftest_part_names() {
    std::vector<std::string> names(selftest::parts.size());
    std::ranges::transform(selftest::parts, names.begin(), &selftest::Part::name);
    return names;
}

int run_selftest(const SelftestOptions& options) {
    const auto start = std::chrono::steady_clock::now();
    if (!options.worker) print_heading(default_device().info());
    std::string failed;
    for (const selftest::Part& part : selftest::parts) {
        if (!options.parts.empty() && std::ranges::count(options.parts, part.name) == 0) continue;
        if (options.worker) return run_part(part);
        if (!passes_apart(part)) failed += fmt::format("{}{}", failed.empty() ? "" : ", ", part.name);
    }
    fmt::print("\n{} It took {:.0f} s.\n",
               failed.empty() ? "Nothing failed." : "On this device, do not trust: " + failed + ".",
               seconds_since(start));
    return failed.empty() ? 0 : 1;
}

}  // namespace yoke::tool
