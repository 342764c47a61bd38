// Programs to run with YOKE_TRACE, which a process reads only once.
#include "support/traced_scenarios.hpp"

#include "support/system.hpp"

#include <yoke/yoke.hpp>

#include <sys/resource.h>

#include <chrono>
#include <complex>
#include <csignal>
#include <iomanip>
#include <iostream>
#include <locale>
#include <thread>

namespace {

// The deferred backend has a kernel of this name too.
constexpr auto add_source = R"(
KERNEL void add(GLOBAL int* values, int rounds) {
    uint x = values[0];
    for (int i = 0; i < rounds; ++i) x = (x ^ (x >> 7)) * 1664525u + 1u;
    values[0] = x;
})";

struct Traced {
    yoke::Context context{yoke::default_device()};
    yoke::CommandQueue queue{context, {.name = "main"}};
    yoke::Kernel kernel = context.compile(add_source, {.name = "add.kernel"}).kernel("add");
    yoke::DeviceArray<int> values{context, {1000}};

    void launch(const yoke::CommandQueue& on, int rounds = 1) const { on.launch(kernel, {{1}, {1}}, values, rounds); }
};

struct OddNumbers : std::numpunct<char> {
    [[nodiscard]] char do_decimal_point() const override { return ','; }
    [[nodiscard]] std::string do_grouping() const override { return "\3"; }
};

void every_command() {
    std::locale::global({std::locale{}, new OddNumbers});
    const Traced traced;
    const yoke::CommandQueue& queue = traced.queue;
    const yoke::HostArray<int> pinned{traced.context, {1000}};
    const yoke::DeviceArray<int> other{traced.context, {500}};
    const yoke::CommandQueue unused{traced.context, {.name = "unused"}};
    traced.values.zero(queue);
    traced.launch(queue, 5'000'000);
    queue.copy(traced.values.view(yoke::Slice{500}), other);
    queue.copy(traced.values, pinned);
    queue.copy(pinned, traced.values);
    const yoke::Recording recording{queue, [&] {
                                        traced.launch(queue);
                                        other.zero(queue);
                                    }};
    recording.replay(queue);
    static_cast<void>(traced.context.compile(add_source, {.name = "add.kernel"}));

    const yoke::CommandQueue odd{traced.context, {.name = "a \"b\"\\\n\xff"}};
    odd.wait_for(queue.marker());
    other.zero(odd);
}

void never_waits() {
    const Traced traced;
    traced.launch(traced.queue);
    const yoke::Event launched = traced.queue.marker();
    const yoke::CommandQueue other{traced.context};
    for (int i = 0; i < 100; ++i) traced.launch(other);
    other.finish();
    std::cout << (launched.done() ? "ran" : "pending") << '\n';
    static_cast<void>(launched.seconds_since(launched));
}

/// Prints the host's time before and after each of three launches, the last of which needs a new anchor.
void clocks() {
    const Traced traced;
    const auto print_time = [] {
        const std::chrono::duration<double> now = std::chrono::steady_clock::now().time_since_epoch();
        std::cout << std::setprecision(17) << now.count() << ' ';
    };
    for (int i = 0; i < 3; ++i) {
        std::this_thread::sleep_for(std::chrono::milliseconds{150 * i});
        print_time();
        traced.launch(traced.queue, 5'000'000);
        traced.queue.finish();
        print_time();
    }
}

void transform() {
    const Traced traced;
    const yoke::DeviceArray<std::complex<float>> signal{traced.context, {16}};
    signal.zero(traced.queue);
    yoke::fft(traced.queue, signal, signal);
}

void tuning() {
    const Traced traced;
    yoke::TuningProblem problem{.name = "adding"};
    problem.space.add("ROUNDS", {1, 2});
    problem.prepare = [&](const yoke::Config& config) {
        return [&, rounds = config.get<int>("ROUNDS")](yoke::CommandQueue& queue) {
            if (rounds == 2) throw yoke::Error{"refused"};
            traced.launch(queue, rounds);
        };
    };
    std::cout << yoke::tune(traced.context, problem, {}).seconds;
}

/// Waits for events only, so nothing but the trace's own streaming writes the file.
void launch_many() {
    const Traced traced;
    for (int i = 0; i < 2000; ++i) {
        traced.launch(traced.queue);
        traced.queue.marker().wait();
    }
    if (std::getenv("KILL_AT_END") != nullptr) std::raise(SIGKILL);
}

void outgrow_the_disk() {
    const rlimit limit{100'000, 100'000};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &limit);
    launch_many();
}

void start_another() {
    const Traced traced;
    traced.launch(traced.queue);
    traced.queue.finish();
    std::cout << test::run_scenario("trace-tuning").status;
}

template <void (*scenario)()>
int succeeding() {
    scenario();
    return 0;
}

}  // namespace

test::Scenarios test::traced_scenarios() {
    return {{"trace-every-command", succeeding<every_command>},
            {"trace-never-waits", succeeding<never_waits>},
            {"trace-clocks", succeeding<clocks>},
            {"trace-transform", succeeding<transform>},
            {"trace-tuning", succeeding<tuning>},
            {"trace-launch-many", succeeding<launch_many>},
            {"trace-outgrow-the-disk", succeeding<outgrow_the_disk>},
            {"trace-start-another", succeeding<start_another>}};
}
