#include "array/copy/team.hpp"

#include "base/fail.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "base/thread.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace yoke::detail {
namespace {

/// The calling thread counts as one.
int configured_threads() {
    const std::string text = environment("YOKE_STAGING_THREADS");
    if (text.empty()) {
        // An MPI rank is often bound to a few of the machine's cores.
        const cpu_set_t cores = background_cores();
        return std::clamp(CPU_COUNT(&cores), 1, 12);
    }
    const int threads = parse_number<int>(text).value_or(0);
    if (threads < 1 || threads > 256) fail("YOKE_STAGING_THREADS is '{}', not a number from 1 to 256", text);
    return threads;
}

struct Job {
    const std::function<void(std::int64_t)>& task;
    std::int64_t count;
    std::atomic<std::int64_t> next = 0;
    std::atomic<int> helpers = 0;

    void work() {
        for (std::int64_t index = next++; index < count; index = next++) task(index);
    }
};

/// Helps with one job at a time: a second would only compete for the same memory bandwidth.
class Team {
public:
    explicit Team(int threads) {
        try {
            for (int i = 1; i < threads; ++i) start_background_thread("yoke-staging", [this] { help(); });
        } catch (const Error& error) {
            log(Level::warn, "{}", error.what());
        }
    }

    void run(Job& job) {
        // A forked child has none of the threads, and may have inherited their lock.
        const bool shared = getpid() == process_ && offer(job);
        job.work();
        if (!shared) return;
        {
            const std::scoped_lock lock{mutex_};
            job_ = nullptr;
        }
        // Each helper is within its last task, which ends sooner than a sleeping thread would wake.
        const auto patience = std::chrono::steady_clock::now() + std::chrono::milliseconds{1};
        while (job.helpers != 0 && std::chrono::steady_clock::now() < patience) std::this_thread::yield();
        // One has been preempted, perhaps by this thread: a real-time thread yields to no ordinary one.
        while (job.helpers != 0) std::this_thread::sleep_for(std::chrono::microseconds{50});
    }

private:
    bool offer(Job& job) {
        {
            const std::scoped_lock lock{mutex_};
            if (job_ != nullptr) return false;
            job_ = &job;
        }
        offered_.notify_all();
        return true;
    }

    [[noreturn]] void help() {
        while (true) {
            std::unique_lock lock{mutex_};
            offered_.wait(lock, [this] { return job_ != nullptr && job_->next < job_->count; });
            Job& job = *job_;
            ++job.helpers;
            lock.unlock();
            job.work();
            --job.helpers;
        }
    }

    pid_t process_ = getpid();
    std::mutex mutex_;
    std::condition_variable offered_;
    Job* job_ = nullptr;
};

}  // namespace

void share_work(std::int64_t count, const std::function<void(std::int64_t)>& task) {
    Job job{task, count};
    if (count < 4) return job.work();
    static auto* const team = new Team{configured_threads()};
    team->run(job);
}

}  // namespace yoke::detail
