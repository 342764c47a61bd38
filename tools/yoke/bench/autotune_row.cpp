// The row that tunes a kernel exhaustively, beside a loop that compiles each candidate and times it for 0.1 s.
#include "bench/rows.hpp"
#include "files.hpp"
#include "json.hpp"
#include "process.hpp"
#include "temporary_folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <random>

namespace yoke::tool {
namespace {

constexpr const char* source = R"(
KERNEL void smooth(GLOBAL float* RESTRICT out, GLOBAL const float* RESTRICT in, int side) {
    UNROLL
    for (int j = 0; j < ITEMS_Y; ++j) {
        UNROLL
        for (int i = 0; i < ITEMS_X; ++i) {
            const int x = (get_group_id(0) * ITEMS_X + i) * BLOCK_X + get_local_id(0);
            const int y = get_global_id(1) * ITEMS_Y + j;
            float sum = 0;
            for (int k = 0; k < 9; ++k) sum += in[(y + k / 3) * (side + 2) + x + k % 3];
            out[y * side + x] = sum;
        }
    }
})";

double seconds_since(std::chrono::steady_clock::time_point start) {
    return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
}

TuningProblem smoothing(Bench& bench, int side) {
    const HostArray<float> input{{side + 2, side + 2}};
    std::minstd_rand random;
    std::generate_n(input.data(), input.size(), [&] { return static_cast<float>(random() % 1000); });
    std::vector<float> expected;
    for (int cell = 0; cell < side * side; ++cell) {
        float& sum = expected.emplace_back();
        for (int k = 0; k < 9; ++k) sum += input(cell / side + k / 3, cell % side + k % 3);
    }

    const auto in = DeviceArray<float>::copy_of(bench.queue(), input);
    const DeviceArray<float> out{bench.context(), {side, side}};
    TuningProblem problem{.name = "smooth", .source = source};
    const bool small = side < 2048;
    problem.space.add("BLOCK_X", small ? std::vector{4, 8} : std::vector{4, 8, 16, 32});
    for (const char* name : {"BLOCK_Y", "ITEMS_X", "ITEMS_Y"})
        problem.space.add(name, small ? std::vector{2} : std::vector{1, 2, 4, 8});
    problem.expect(out, expected);
    // A kernel name of its own keeps each problem's programs out of every cache.
    const std::string name = fmt::format("smooth{}", std::random_device{}());
    problem.prepare = [=, context = bench.context()](const Config& config) {
        Defines defines = config.defines();
        defines.emplace("smooth", name);
        const Kernel kernel = context.compile(source, {.defines = defines}).kernel(name);
        const Grid grid{{side / config.get<int>("ITEMS_X"), side / config.get<int>("ITEMS_Y")},
                        {config.get<int>("BLOCK_X"), config.get<int>("BLOCK_Y")}};
        return [=](CommandQueue& queue) { queue.launch(kernel, grid, out, in, side); };
    };
    return problem;
}

Json problem_file_of(const SearchSpace& space, int side) {
    Json parameters;
    for (const auto& [name, values] : space.parameters()) {
        Json& numbers = parameters.emplace_back(Json{{"Name", name}, {"Type", "int"}})["Values"];
        for (const Value& value : values) numbers.push_back(std::get<std::int64_t>(value.variant()));
    }
    const auto floats = [](const char* name, const char* access, int length) {
        return Json{{"Name", name},         {"Type", "float"},         {"MemoryType", "Vector"},
                    {"AccessType", access}, {"Size", length * length}, {"FillType", "Random"}};
    };
    const Json scalar{{"Name", "side"}, {"Type", "int32"}, {"MemoryType", "Scalar"}, {"FillValue", side}};
    return {{"ConfigurationSpace", {{"TuningParameters", parameters}}},
            {"KernelSpecification",
             {{"Language", "Yoke"},
              {"KernelName", "smooth"},
              {"KernelFile", "smooth.kernel"},
              {"ProblemSize", {side, side}},
              {"LocalSize", {{"X", "BLOCK_X"}, {"Y", "BLOCK_Y"}}},
              {"GridDivX", {"BLOCK_X", "ITEMS_X"}},
              {"GridDivY", {"BLOCK_Y", "ITEMS_Y"}},
              {"Arguments", {floats("out", "WriteOnly", side), floats("in", "ReadOnly", side + 2), scalar}}}}};
}

/// From the start of `yoke tune` to its end, with every cache empty.
double seconds_for_command(const SearchSpace& space, int side) {
    const TemporaryFolder folder;
    const std::string& path = folder.path();
    write_text(path + "/smooth.kernel", source);
    write_text(path + "/smooth.json", problem_file_of(space, side).dump());
    const auto start = std::chrono::steady_clock::now();
    const bool succeeded = run_self({"tune", path + "/smooth.json"},
                                    {"YOKE_TUNE_DB=" + path + "/tuning.db", "YOKE_CACHE_DIR=" + path + "/yoke",
                                     "CUDA_CACHE_PATH=" + path + "/cuda", "POCL_CACHE_DIR=" + path + "/pocl"},
                                    path + "/summary");
    const double seconds = seconds_since(start);
    const std::string all_tried = fmt::format("{0} of {0} configuration(s)\n", space.count());
    require_right(succeeded && read_text(path + "/summary", mebibyte).find(all_tried) != std::string::npos,
                  "yoke tune");
    return seconds;
}

Config tune_in_turn(const TuningProblem& problem, CommandQueue& queue) {
    const auto seconds_each = [&](const Config& config) {
        const TuningProblem::Work work = problem.prepare(config);
        const auto start = std::chrono::steady_clock::now();
        int runs = 0;
        while (seconds_since(start) < 0.1) {
            for (int i = 0; i < 20; ++i, ++runs) work(queue);
            queue.finish();
        }
        return seconds_since(start) / runs;
    };
    return search(problem.space, seconds_each).best;
}

}  // namespace

Measurements rows::autotune(Bench& bench) {
    CommandQueue queue = bench.queue();
    const int side = bench.scaled_side(2048);
    const TuningProblem problem = smoothing(bench, side);
    const TuningProblem twin = smoothing(bench, side);
    const double seconds_by_command = seconds_for_command(problem.space, side);

    auto start = std::chrono::steady_clock::now();
    const TuningResult tuned = tune(bench.context(), problem);
    const double seconds = seconds_since(start);
    start = std::chrono::steady_clock::now();
    const Config found_in_turn = tune_in_turn(twin, queue);
    const double seconds_in_turn = seconds_since(start);

    const TuningProblem::Work winner = problem.prepare(tuned.best);
    const TuningProblem::Work other_winner = problem.prepare(found_in_turn);
    const auto [ours, theirs] =
        time_in_turns(bench.on_yoke([&] { winner(queue); }), bench.on_yoke([&] { other_winner(queue); }));
    constexpr auto unit = Measurement::Unit::microseconds;
    return {{fmt::format("{} configurations", tuned.space_size), unit, seconds * 1e6, "one by one",
             seconds_in_turn * 1e6, bench.target_on_any_backend(5)},
            {"the same, by yoke tune", unit, seconds_by_command * 1e6, "one by one", seconds_in_turn * 1e6,
             bench.target_on_any_backend(5)},
            {"the winning kernel", unit, ours * 1e6, "that loop's winner", theirs * 1e6,
             bench.target_on_any_backend(1 / 1.02)}};
}

}  // namespace yoke::tool
