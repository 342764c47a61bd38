// Small programs for what a test cannot do in its own process: start, fork, fault and exit.
#include "support/driver_scenarios.hpp"
#include "support/strict_scenarios.hpp"
#include "support/system.hpp"
#include "support/traced_scenarios.hpp"
#include "support/tuning_scenarios.hpp"

#include <yoke/yoke.hpp>

#include <dlfcn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <future>
#include <iostream>
#include <optional>
#include <thread>

namespace {

constexpr auto source = R"(
KERNEL void count(GLOBAL int* values) { values[get_global_id(0)] = get_global_id(0); }
KERNEL void store(GLOBAL int* values, int64_t at) { values[at] = 1; })";

struct Handles {
    yoke::Context context{yoke::default_device()};
    yoke::CommandQueue queue{context};
    yoke::Program program = context.compile(source);
    yoke::DeviceArray<int> values{context, {1024}};

    void enqueue() const { queue.launch(program.kernel("count"), {{1024}, {16}}, values); }
};

int compile_and_run() {
    const Handles handles;
    handles.enqueue();
    return handles.values.get(handles.queue)(1023) == 1023 ? 0 : 1;
}

int compile() {
    static_cast<void>(yoke::Context{yoke::default_device()}.compile(source));
    return 0;
}

/// The first byte past the limit on file sizes brings a signal.
int die_while_caching() {
    const rlimit nothing{0, 0};
    setrlimit(RLIMIT_CORE, &nothing);
    setrlimit(RLIMIT_FSIZE, &nothing);
    return compile();
}

int choose_device() {
    const yoke::DeviceInfo& info = yoke::default_device().info();
    std::cout << info.backend << ' ' << info.name << '\n';
    return 0;
}

int list_backends() {
    for (const yoke::Device& device : yoke::devices()) {
        std::cout << device.info().backend << " device " << device.info().name << ' ' << device.info().unusable_reason
                  << '\n';
    }
    for (const yoke::BackendStatus& backend : yoke::backends()) {
        for (const std::string& problem : backend.problems) std::cout << backend.name << ": " << problem << '\n';
    }
    return 0;
}

// Constructed before any driver starts, and so destroyed after it has shut down.
std::optional<Handles> early_static;
std::optional<yoke::Event> early_event;

int exit_with_statics() {
    early_static.emplace();
    early_event = early_static->queue.marker();
    static const Handles late_static;
    late_static.enqueue();
    early_static->enqueue();
    return 0;
}

int exit_without_unwinding() {
    const Handles handles;
    handles.enqueue();
    std::exit(0);
}

int exit_with_callback() {
    static const Handles handles;
    handles.enqueue();
    handles.queue.marker().on_complete(
        [](const std::exception_ptr& error) { std::cout << (error ? "failed" : "done"); });
    return 0;
}

int drop_on_another_thread() {
    std::optional<Handles> handles{std::in_place};
    handles->enqueue();
    std::thread{[&] { handles.reset(); }}.join();
    return 0;
}

int wait_for(pid_t child) {
    int status = 1;
    waitpid(child, &status, 0);
    return status == 0 ? 0 : 1;
}

int fork_before_use() {
    const pid_t child = fork();
    return child == 0 ? compile_and_run() : wait_for(child) + compile_and_run();
}

int fork_after_use() {
    std::optional<Handles> handles{std::in_place};
    handles->enqueue();
    handles->queue.finish();
    const pid_t child = fork();
    if (child != 0) return wait_for(child) + compile_and_run();
    try {
        handles->values.zero(handles->queue);
    } catch (const yoke::Error& error) {
        std::cout << error.what() << std::endl;
    }
    handles.reset();
    _exit(0);
}

void store_at(const Handles& handles, std::int64_t index) {
    handles.queue.launch(handles.program.kernel("store"), {{1}, {1}}, handles.values, index);
    handles.queue.finish();
}

/// For a memory checker to catch.
int overrun() {
    store_at(Handles{}, 1024);
    return 0;
}

int fault() {
    const Handles handles;
    // The loop holds the fault back until the marker is on the queue.
    const char* wild =
        "KERNEL void wild(GLOBAL uint* p) { uint x = p[0]; for (int i = 0; i < 20000000; ++i) x ^= x * x + 1;"
        "p[(1L << 44) + (x & 1)] = x; }";
    handles.queue.launch(handles.context.compile(wild).kernel("wild"), {{1}, {1}}, handles.values.buffer());
    std::promise<std::exception_ptr> outcome;
    handles.queue.marker().on_complete([&](const std::exception_ptr& error) { outcome.set_value(error); });
    std::future<std::exception_ptr> reported = outcome.get_future();
    if (reported.wait_for(std::chrono::seconds{20}) != std::future_status::ready) std::cout << "no callback\n";
    int losses = 0;
    for (int attempt = 0; attempt < 2; ++attempt) {
        try {
            store_at(handles, 0);
        } catch (const yoke::DeviceLost&) {
            ++losses;
        }
    }
    std::cout << "losses " << losses << ", callback " << (reported.get() ? "with" : "without") << " error\n";
    return 0;
}

/// For the deferred backend, whose fault comes to light only as the process ends.
int exit_before_a_fault() {
    early_static.emplace();
    const auto& [context, queue, program, values] = *early_static;
    queue.launch(program.kernel("fault"), {{1}, {1}}, values, 0);
    values.zero(yoke::CommandQueue{context});
    queue.marker().on_complete([](const std::exception_ptr& error) { std::cout << (error ? "failed" : "done"); });
    return 0;
}

int exit_after_a_fault() {
    exit_before_a_fault();
    try {
        early_static->queue.finish();
    } catch (const yoke::DeviceLost&) {
        return 0;
    }
    return 1;
}

}  // namespace

int main(int argc, char** argv) try {
    test::Scenarios scenarios{{"compile-and-run", compile_and_run},
                              {"compile", compile},
                              {"die-while-caching", die_while_caching},
                              {"exit-before-a-fault", exit_before_a_fault},
                              {"exit-after-a-fault", exit_after_a_fault},
                              {"choose-device", choose_device},
                              {"list-backends", list_backends},
                              {"exit-with-statics", exit_with_statics},
                              {"exit-without-unwinding", exit_without_unwinding},
                              {"drop-on-another-thread", drop_on_another_thread},
                              {"fork-before-use", fork_before_use},
                              {"fork-after-use", fork_after_use},
                              {"overrun", overrun},
                              {"exit-with-callback", exit_with_callback},
                              {"fault", fault}};
    scenarios.merge(test::driver_scenarios());
    scenarios.merge(test::strict_scenarios());
    scenarios.merge(test::traced_scenarios());
    scenarios.merge(test::tuning_scenarios());
    if (std::getenv("FAKE_CUDA") != nullptr) dlopen(test::built("doubles/fake-cuda.so").c_str(), RTLD_NOW);
    return scenarios.at(argc == 2 ? argv[1] : "")();
} catch (const yoke::NoDevice& error) {
    std::cout << "NoDevice: " << error.what() << '\n';
    return 3;
} catch (const std::exception& error) {
    std::cout << error.what() << '\n';
    return 2;
}
