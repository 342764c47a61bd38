#include "support/tuning_scenarios.hpp"

#include <yoke/yoke.hpp>

#include <linux/magic.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <iostream>

/// With FAKE_NFS set, every folder seems to be on NFS.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" YOKE_API int statfs(const char* path, struct statfs* system) noexcept {
    const auto status = static_cast<int>(syscall(SYS_statfs, path, system));
    if (std::getenv("FAKE_NFS") != nullptr) system->f_type = NFS_SUPER_MAGIC;
    return status;
}

namespace {

/// On the deferred backend. The best candidate raises the signal whose number is in SIGNAL, if that is set.
int tune() {
    const rlimit no_core_file{0, 0};
    setrlimit(RLIMIT_CORE, &no_core_file);
    const yoke::Context context{yoke::default_device()};
    const yoke::Kernel fill = context.compile("").kernel("fill");
    const yoke::DeviceArray<int> out{context, {1}};
    yoke::TuningProblem problem{.name = "launches"};
    problem.space.add("LAUNCHES", {2, 1, 3});
    problem.prepare = [&](const yoke::Config& config) {
        return [&, launches = config.get<int>("LAUNCHES")](yoke::CommandQueue& queue) {
            if (const char* signal = std::getenv("SIGNAL"); signal != nullptr && launches == 1)
                raise(std::stoi(signal));
            for (int i = 0; i != launches; ++i) queue.launch(fill, {{1}, {1}}, out, 1);
        };
    };
    std::cout << yoke::autotune(context, problem).to_string();
    return 0;
}

}  // namespace

test::Scenarios test::tuning_scenarios() {
    return {{"tune", tune}};
}
