// What is left when a driver's call fails, or the device faults.
#include "doubles/faults.hpp"
#include "support/built_in_steps.hpp"
#include "support/system.hpp"
#include "unit/probe.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <complex>
#include <future>
#include <map>

namespace {

using Ints = yoke::DeviceArray<int>;
using yoke::Memory;
using yoke::doubles::Faults;

constexpr int n = 64;

Faults& faults() {
    static void* const plugin = dlopen(test::built("doubles/libyoke-backend-deferred.so").c_str(), RTLD_NOW);
    return *static_cast<Faults*>(dlsym(plugin, "yoke_faults"));
}

/// On the deferred device that has textures and mapped memory.
struct Bench {
    yoke::Context context{test::device_named("Odd Chip x1:b")};
    yoke::CommandQueue queue{context, {.profiling = true}};
    yoke::Program program = context.compile("");
    yoke::Kernel add = program.kernel("add");

    void add_to(const yoke::CommandQueue& on, const yoke::Array& array, int value) const {
        on.launch(add, {{array.size()}, {1}}, array, value);
    }

    [[nodiscard]] Ints holding(int value, int count = n, Memory memory = Memory::device) const {
        Ints array{context, {count}, {.memory = memory}};
        array.set(queue, std::vector(static_cast<std::size_t>(count), value));
        return array;
    }

    void expect(const yoke::Array& array, int value) const {
        const std::vector<int> found = yoke::HostArray<int>{array.get(queue)}.to_vector();
        REQUIRE(std::ranges::count(found, value) == array.size());
    }

    [[nodiscard]] yoke::TuningProblem problem(const Ints& out) const {
        yoke::TuningProblem made{.name = "adding"};
        made.space.add("COMMANDS", {1, 2});
        made.in_place = {out};
        made.prepare = [this, out](const yoke::Config& config) {
            return [this, out, count = config.get<int>("COMMANDS")](yoke::CommandQueue& timed) {
                for (int i = 0; i < count; ++i) add_to(timed, out, 1);
            };
        };
        return made;
    }
};

void use_each_kind_of_memory(const Bench& bench) {
    for (const Memory memory : {Memory::device, Memory::shared, Memory::mapped}) {
        const Ints array = bench.holding(1, n, memory);
        bench.add_to(bench.queue, array, 2);
        if (memory == Memory::shared) bench.expect(array.host_access(bench.queue), 3);
        bench.expect(array, 3);
        array.zero(bench.queue);
    }
    const yoke::Texture texture{bench.context, {yoke::dtype<int>}, {n}};
    bench.queue.copy(bench.holding(4), texture);
    bench.expect(texture.get(bench.queue), 4);
    bench.context.trim();
}

void copy_by_each_route(const Bench& bench) {
    const Ints large = bench.holding(5, 1 << 18);
    bench.expect(large, 5);
    const yoke::HostArray<int> pinned{bench.context, {n}};
    pinned.zero(bench.queue);
    bench.queue.copy(pinned, large.view(yoke::Slice{0, n}));
    bench.queue.copy(large.view(yoke::Slice{0, n}), large.view(yoke::Slice{1, n + 1}));
    const Bench other;
    other.expect(Ints::copy_of(other.queue, large.view(yoke::Slice{0, n + 1})), 0);
}

void order_several_queues(const Bench& bench) {
    const Ints array = bench.holding(0);
    const yoke::Event start = bench.queue.marker();
    for (int round = 0; round < 3; ++round) {
        const yoke::CommandQueue brief{bench.context};
        bench.add_to(brief, Ints{bench.context, {n}}, 7);
        brief.wait_for(bench.queue.marker());
        bench.add_to(brief, array, 1);
        brief.flush();
        bench.queue.wait_for(brief.marker());
    }
    const double seconds = bench.queue.marker().seconds_since(start);
    REQUIRE(seconds > 0);
    bench.expect(array, 3);
    // Everything dies with this still queued.
    const yoke::Kernel fill = bench.context.compile("another").kernel("fill");
    yoke::CommandQueue{bench.context}.launch(fill, {{n}, {1}}, array, 0);
}

void record_a_sequence(const Bench& bench) {
    yoke::Sequence sequence{bench.queue};
    for (const char* name : {"first", "second"}) {
        auto& step = sequence.add<test::Probe>(name);
        step.add_slot<int>("data", yoke::Shape{n});
        step.work = [&] { bench.add_to(bench.queue, step.array("data"), 1); };
    }
    sequence.connect("data", {"first:data", "second:data"});
    sequence.allocate();
    sequence.array("data").zero(bench.queue);
    sequence.run();
    const yoke::Recording recording{bench.queue, [&] { sequence.run(); }};
    for (int round = 0; round < 2; ++round) recording.replay(bench.queue);
    bench.expect(sequence.array("data"), 6);

    const yoke::Array other = bench.holding(1);
    const yoke::Recording outer{bench.queue, [&] { recording.replay(bench.queue); }};
    for (int round = 0; round < 3; ++round) outer.replay(bench.queue, {{sequence.array("data"), other}});
    bench.expect(other, 7);
}

void tune(const Bench& bench) {
    const test::ScopedVariable no_store{"YOKE_TUNE_DB", "/proc/self/tuning.db"};
    const yoke::TuningProblem problem = bench.problem(bench.holding(0));
    const yoke::Config winner = yoke::autotune(bench.context, problem, {.threads = 1});
    REQUIRE(problem.space.contains(winner));
}

/// However its tuning goes, the caller sees one run.
void launch_a_tuned_kernel(const Bench& bench) {
    const test::ScopedVariable no_store{"YOKE_TUNE_DB", "/proc/self/tuning.db"};
    yoke::SearchSpace space;
    space.add("GROUP", {1, 2});
    const auto grid = [](const yoke::Config& config) { return yoke::cover({n}, {config.get<int>("GROUP")}); };
    for (const char* mode : {"on-miss", "never"}) {
        const test::ScopedVariable tuning{"YOKE_TUNE", mode};
        const Ints array = bench.holding(1);
        const yoke::TunedKernel kernel{bench.context, "", "add", space, {.reference_kernel = "add"}};
        kernel.launch(bench.queue, grid, array, 2);
        bench.expect(array, 3);
    }
}

/// Runs a program in which one call fails, and says whether it got as far as that call.
bool reaches_failing_call(void (*program)(const Bench&), std::int64_t call) {
    std::optional<Bench> bench;
    faults().countdown = call;
    try {
        program(bench.emplace());
        bench.reset();
    } catch (const yoke::Error& error) {
        REQUIRE(test::Containing{"failed on purpose"} == error.what());
        REQUIRE((dynamic_cast<const yoke::DeviceLost*>(&error) != nullptr) ==
                (faults().kind == Faults::Kind::device_lost));
    }
    const bool reached = faults().countdown.exchange(0) <= 0;
    if (bench) {
        for (const Memory memory : {Memory::device, Memory::shared, Memory::mapped, Memory::pinned})
            REQUIRE(bench->context.pool_usage(memory).in_use == 0);
        if (faults().kind != Faults::Kind::device_lost) program(*bench);
    }
    return reached;
}

}  // namespace

TEST_CASE("whichever call fails, the error is clean, nothing leaks, and the context still works", "[faults]") {
    const std::map<std::string, void (*)(const Bench&)> programs{{"memory", use_each_kind_of_memory},
                                                                 {"copies", copy_by_each_route},
                                                                 {"queues", order_several_queues},
                                                                 {"recording", record_a_sequence},
                                                                 {"tuning", tune},
                                                                 {"tuned kernel", launch_a_tuned_kernel}};
    const auto kind = GENERATE(Faults::Kind::error, Faults::Kind::out_of_memory, Faults::Kind::device_lost);
    faults().kind = kind;
    const auto remains = [] {
        return std::vector<int>{faults().live_objects, faults().pending_commands, faults().uses_after_free};
    };
    for (const auto& [name, program] : programs) {
        std::int64_t call = 1;
        for (bool reached = true; reached; ++call) {
            INFO(name << ", call " << call << ", kind " << static_cast<int>(kind));
            const std::vector<int> before = remains();
            reached = reaches_failing_call(program, call);
            CHECK(remains() == before);
        }
        CHECK(call > 10);
    }
}

TEST_CASE_METHOD(Bench, "a copy that fails has finished with the caller's memory", "[faults]") {
    const Ints array{context, {n}};
    std::vector<int> values(n);
    const int pending = faults().pending_commands;
    faults().kind = Faults::Kind::error;
    faults().countdown = 2;
    CHECK_FAILS(Error, "finish failed on purpose", array.get(queue, values));
    CHECK(faults().pending_commands == pending);
}

TEST_CASE_METHOD(Bench, "after a fault, every call that would use the device throws DeviceLost", "[faults]") {
    const Ints a = holding(1);
    const Ints shared = holding(1, n, Memory::shared);
    const Ints spare{context, {n}};
    const Ints empty{context, {0}};
    const Ints square{context, {8, 8}};
    const Ints column{context, {8}};
    const yoke::DeviceArray<std::uint32_t> words{context, {n + 1}};
    const yoke::DeviceArray<std::complex<float>> waves{context, {n}};
    const yoke::HostArray<int> pinned{context, {n}};
    const yoke::Texture texture{context, {yoke::dtype<int>}, {n}};
    const yoke::TuningQueue other{context};
    const yoke::Event event = other.marker();
    const yoke::Recording recording{queue, [&] { a.zero(queue); }};
    const yoke::Recording nothing{queue, [] {}};
    const auto memoized = [&] { return context.memoize("add", [&] { return add; }); };
    static_cast<void>(memoized());
    const yoke::TuningProblem tuned = problem(a);
    static_cast<void>(yoke::autotune(context, tuned));
    yoke::Fill operation{queue, yoke::dtype<int>, {n}, 1};
    const Bench healthy;
    std::array<std::byte, 4> bytes{};

    queue.launch(program.kernel("fault"), {{1}, {1}}, a, 0);
#define CHECK_LOST(...)                                  \
    {                                                    \
        INFO(#__VA_ARGS__);                              \
        CHECK_FAILS(DeviceLost, "faulted", __VA_ARGS__); \
    }
    CHECK_LOST(queue.finish());

    CHECK_LOST(context.compile(""));
    CHECK_LOST(context.load(bytes));
    CHECK_LOST(context.trim());
    CHECK_LOST(context.limit_pool(Memory::device, {}));
    CHECK_LOST(memoized());
    CHECK_LOST(yoke::CurrentContext{context});
    CHECK_LOST(program.kernel("add"));
    CHECK_LOST(program.symbol("table"));

    for (const Memory memory : {Memory::device, Memory::shared, Memory::mapped, Memory::pinned}) {
        for (const std::size_t size : {0U, 4U}) CHECK_LOST(yoke::Buffer{context, size, memory});
    }
    CHECK_LOST(yoke::HaloArray<int>{queue, {4}, {1}});
    CHECK_LOST(yoke::Texture{context, {yoke::dtype<int>}, {n}});
    CHECK_LOST(yoke::native_handle(a.buffer()));
    CHECK_LOST(shared.host_access(other));

    CHECK_LOST(yoke::CommandQueue{context});
    CHECK_LOST(add_to(other, a, 1));
    CHECK_LOST(add_to(other, empty, 1));
    CHECK_LOST(other.copy(a, pinned));
    CHECK_LOST(other.copy(empty, empty));
    CHECK_LOST(other.copy(a, texture));
    CHECK_LOST(other.read(a.buffer(), bytes, {.width = 4}));
    CHECK_LOST(other.write(bytes, a.buffer(), {.width = 4}));
    CHECK_LOST(other.zero(a.buffer()));
    CHECK_LOST(a.set(other, pinned));
    CHECK_LOST(a.get(other));
    CHECK_LOST(a.get(healthy.queue));
    CHECK_LOST(texture.get(other));
    CHECK_LOST(other.marker());
    CHECK_LOST(other.wait_for(event));
    CHECK_LOST(other.wait_for(healthy.queue.marker()));
    CHECK_LOST(healthy.queue.wait_for(event));
    CHECK_LOST(other.flush());
    CHECK_LOST(other.start());
    CHECK_LOST(other.stop());
    for (const yoke::Wait how : {yoke::Wait::spin, yoke::Wait::sleep}) {
        CHECK_LOST(other.finish(how));
        CHECK_LOST(event.wait(how));
    }
    CHECK_LOST(event.done());
    CHECK_LOST(event.seconds_since(event));
    std::promise<std::exception_ptr> outcome;
    event.on_complete([&](const std::exception_ptr& error) { outcome.set_value(error); });
    CHECK_LOST(std::rethrow_exception(outcome.get_future().get()));

    CHECK_LOST(yoke::Recording{other, [] {}});
    CHECK_LOST(recording.replay(other));
    CHECK_LOST(recording.replay(other, {{a, spare}}));
    CHECK_LOST(nothing.replay(other));
    CHECK_LOST(operation.run());
    CHECK_LOST(yoke::autotune(context, tuned));
    CHECK_LOST(yoke::tune(context, tuned));

    CHECK_LOST(yoke::fill(other, a, 1));
    CHECK_LOST(yoke::on(other, a) += 1);
    CHECK_LOST(yoke::transpose(other, square, square));
    CHECK_LOST(yoke::reduce(other, a, yoke::Reduction::sum()));
    CHECK_LOST(yoke::reduce_rows(other, square, column, yoke::Reduction::max()));
    CHECK_LOST(yoke::fft(other, waves, waves));
    for (const test::BuiltInStep& step : test::built_in_steps()) CHECK_LOST(step.on_device(other, words));
    CHECK_LOST(yoke::RandomStream{context, 7}.bits(other, words));
#undef CHECK_LOST

    healthy.expect(healthy.holding(2), 2);
}

TEST_CASE_METHOD(Bench, "a fault in earlier work is not blamed on a tuning candidate", "[faults]") {
    const test::TemporaryFolder folder;
    const test::ScopedVariable store{"YOKE_TUNE_DB", folder / "tuning.db"};
    yoke::TuningProblem innocent = problem(holding(0));
    innocent.in_place.clear();
    queue.launch(program.kernel("fault"), {{1}, {1}}, holding(0), 0);
    CHECK(test::message_of<yoke::DeviceLost>([&] { yoke::tune(context, innocent); }) == "the deferred device faulted");
}

TEST_CASE("a process exits cleanly after a fault, whether or not it has seen it", "[faults]") {
    for (const char* scenario : {"exit-before-a-fault", "exit-after-a-fault"}) {
        const test::Outcome outcome = test::run_scenario(scenario, {{"YOKE_BACKEND", "deferred"}});
        CHECK(outcome.status == 0);
        CHECK(outcome.out == "failed");
        CHECK(outcome.err.empty());
    }
}
