// Processes that compile a problem file's candidates into the cache, where the worker then finds them. NVIDIA's OpenCL
// builds one program at a time in a process, however many threads ask.
#pragma once

#include <yoke/yoke.hpp>

#include <sys/types.h>

#include <condition_variable>
#include <mutex>
#include <string>
#include <vector>

namespace yoke::tool {

class Compilers {
public:
    /// How many would help on this device. It may be none.
    static std::size_t wanted_for(const DeviceInfo& device);

    /// Each reads the problem file for itself. They end with the thread that makes this.
    Compilers(const std::string& problem_file, std::size_t count);
    ~Compilers();
    Compilers(const Compilers&) = delete;
    Compilers& operator=(const Compilers&) = delete;

    /// Waits for a process to compile the configuration, and throws Error with the log if it does not. If the process
    /// fails in any other way this just returns, and the caller meets that failure for itself. Any thread may call it.
    void compile(const SearchSpace& space, const Config& config);

private:
    std::vector<pid_t> processes_;
    std::vector<int> sockets_;
    std::mutex mutex_;
    std::condition_variable one_is_idle_;
    std::vector<int> idle_;
};

/// What each of those processes runs.
int serve_compiles(const Context& context, const ProblemFile& file, const SearchSpace& space);

}  // namespace yoke::tool
