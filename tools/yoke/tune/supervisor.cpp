// `yoke tune`: starts workers until one gets to the end, and stops any that is silent for too long.
#include "commands.hpp"
#include "process.hpp"
#include "temporary_folder.hpp"
#include "tune/progress.hpp"
#include "tune/worker.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <sstream>
#include <utility>

namespace yoke::tool {
namespace {

// A batch is compiled under one limit.
constexpr double compile_allowance = 10;

// A crash in a batch, and then in the same candidate alone, makes two deaths with no new trial.
constexpr int most_fruitless_deaths = 20;

struct Ending {
    pid_t process = 0;
    int status = 0;  // As waitpid gives it.
    bool timed_out = false;
    std::optional<Step> last_step{};
    std::size_t trials = 0;
};

/// A worker would write over the trace of the one before it, so each but the first puts its process id in the name.
std::vector<std::string> with_own_trace(std::vector<std::string> settings) {
    static bool first = true;
    const char* trace = std::getenv("YOKE_TRACE");
    if (std::exchange(first, false) || trace == nullptr || *trace == '\0' || std::strstr(trace, "%p") != nullptr)
        return settings;
    std::filesystem::path path{trace};
    settings.push_back("YOKE_TRACE=" + path.replace_extension(".%p" + path.extension().string()).string());
    return settings;
}

/// Returns false after so many seconds of silence. They are counted in short steps, so that however long the command is
/// suspended, by Ctrl-Z or a scheduler, that counts as one step.
bool await_input(int descriptor, double seconds) {
    constexpr int step_milliseconds = 50;
    pollfd watch{descriptor, POLLIN, 0};
    for (std::int64_t waited = 0; static_cast<double>(waited) < seconds * 1000; waited += step_milliseconds) {
        if (poll(&watch, 1, step_milliseconds) > 0) return true;
    }
    return false;
}

class Supervisor {
public:
    explicit Supervisor(double time_limit) : time_limit_{time_limit} {}

    Ending run(const std::vector<std::string>& arguments, const std::vector<std::string>& settings) {
        std::array<int, 2> ends{};
        if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
            throw Error{"cannot talk to a worker"};
        const pid_t worker = start_self(arguments, with_own_trace(settings), ends[1], heartbeat_descriptor);
        close(ends[1]);
        Ending ending{worker};
        listen(ends[0], ending);
        if (ending.timed_out) kill(worker, SIGKILL);
        waitpid(worker, &ending.status, 0);
        close(ends[0]);
        return ending;
    }

private:
    void listen(int descriptor, Ending& ending) {
        std::string text;
        while (ending.last_step != Step::done) {
            const double limit = time_limit_ * (ending.last_step == Step::compiling ? compile_allowance : 1);
            ending.timed_out = !await_input(descriptor, ending.last_step ? limit : HUGE_VAL);
            std::array<char, 4096> chunk{};
            const ssize_t count = ending.timed_out ? 0 : read(descriptor, chunk.data(), chunk.size());
            if (count <= 0) return;
            text.append(chunk.data(), static_cast<std::size_t>(count));
            for (std::size_t end = text.find('\n'); end != std::string::npos; end = text.find('\n')) {
                hear(text.substr(0, end), ending);
                text.erase(0, end + 1);
            }
        }
        progress_.reset();
        shutdown(descriptor, SHUT_WR);
    }

    void hear(const std::string& line, Ending& ending) {
        std::istringstream fields{line};
        char step = 0;
        double fraction = 0;
        std::string note;
        std::getline(fields >> step >> fraction >> ending.trials >> std::ws, note);
        ending.last_step = static_cast<Step>(step);
        if (!progress_) progress_.emplace(fraction);
        progress_->update(fraction, note);
    }

    double time_limit_;
    std::optional<Progress> progress_;
};

/// Workers hand over through the store, so they need one that takes writes.
bool store_is_writable() {
    try {
        const TuningStore store;
        store.forget("");
        return true;
    } catch (const Error& error) {
        // A store that is only busy takes them later.
        if (std::string_view{error.what()}.ends_with("is locked")) return true;
        fmt::print(stderr, "yoke: {}\nyoke: this run will not be kept\n", error.what());
        return false;
    }
}

std::string cause_of(const Ending& ending, double time_limit) {
    if (ending.timed_out) return fmt::format("it took longer than the limit of {} s", time_limit);
    if (WIFSIGNALED(ending.status)) return fmt::format("its process died: {}", strsignal(WTERMSIG(ending.status)));
    return fmt::format("its process ended with status {}", WEXITSTATUS(ending.status));
}

/// As by `kill`, or by Linux when memory runs out, which may or may not be the candidate's doing.
bool was_stopped_from_outside(const Ending& ending) {
    constexpr std::array signals{SIGKILL, SIGTERM, SIGINT, SIGHUP, SIGQUIT};
    return !ending.timed_out && WIFSIGNALED(ending.status) && std::ranges::count(signals, WTERMSIG(ending.status)) != 0;
}

/// One that fails does not stop the others.
int tune_each_builtin(TuneOptions options, std::vector<std::string> command_line) {
    int status = 0;
    command_line.insert(command_line.end(), {"--builtin", ""});
    for (const std::string& name : builtin_names()) {
        options.builtin = command_line.back() = name;
        status = std::max(status, run_tune(options, command_line));
    }
    return status;
}

}  // namespace

int run_tune(const TuneOptions& options, const std::vector<std::string>& command_line) {
    if (options.count) {
        fmt::print("{}\n", ProblemFile::load_space(options.problem, {.on_warning = print_warning}).count());
        return 0;
    }
    if (options.builtin == "all") return tune_each_builtin(options, command_line);
    std::optional<TemporaryFolder> stand_in;
    std::vector<std::string> settings;
    if (!options.device.empty()) settings.push_back("YOKE_DEVICE=" + options.device);
    if (!store_is_writable()) settings.push_back("YOKE_TUNE_DB=" + stand_in.emplace().path() + "/tuning.db");

    Supervisor supervisor{options.time_limit};
    std::vector<std::string> last_death;
    std::size_t trials = 0;
    for (int fruitless = 0;;) {
        std::vector<std::string> arguments{"tune", "--worker"};
        arguments.insert(arguments.end(), last_death.begin(), last_death.end());
        arguments.insert(arguments.end(), command_line.begin(), command_line.end());
        const Ending ending = supervisor.run(arguments, settings);

        const bool in_a_candidate = ending.last_step && ending.last_step != Step::done;
        const bool reported = WIFEXITED(ending.status) && WEXITSTATUS(ending.status) != device_lost_status;
        if (!in_a_candidate && reported) return WEXITSTATUS(ending.status);
        const std::string cause = cause_of(ending, options.time_limit);
        const bool ended_here_before = !last_death.empty() && ending.trials == trials;
        fruitless = ending.trials > trials ? 0 : fruitless + 1;
        trials = ending.trials;
        if (!in_a_candidate || fruitless == most_fruitless_deaths) throw Error{"the worker cannot go on: " + cause};
        last_death = {"--last-death", cause};
        if (!was_stopped_from_outside(ending) || ended_here_before)
            last_death.insert(last_death.end(), {"--failed-process", std::to_string(ending.process)});
        if (ending.timed_out) last_death.emplace_back("--timed-out");
    }
}

}  // namespace yoke::tool
