// Runs the shallow_water beside this program, alone and under mpirun, on the device that the environment chooses.
#include "reference.hpp"

#include "support/catch.hpp"
#include "support/mpirun.hpp"
#include "support/random.hpp"
#include "support/runner.hpp"

#include <algorithm>
#include <cmath>
#include <iostream>
#include <numeric>

namespace {

using Field = yoke::HostArray<float>;
using Words = std::vector<std::string>;
constexpr std::array field_files{"h.npy", "hu.npy", "hv.npy"};
constexpr int alone = 0;  // No mpirun.

const test::TemporaryFolder& caches() {
    static const test::TemporaryFolder folder;
    return folder;
}

test::Outcome run_solver(int ranks, Words words) {
    const test::ScopedVariable store{"YOKE_TUNE_DB", caches() / "tuning.db"};
    words.insert(words.begin(), test::built("bin/shallow_water"));
    if (ranks != alone) return test::run_ranks(ranks, words, caches().path());
    return test::run(words, {{"YOKE_CACHE_DIR", caches() / "yoke"}, {"POCL_CACHE_DIR", caches() / "pocl-0"}});
}

struct InFolder {
    /// h, hu and hv at the end of a run.
    [[nodiscard]] std::vector<Field> solve(Words words, int ranks = alone) const {
        test::fs::remove_all(output);
        words.insert(words.end(), {"--output", output});
        const test::Outcome outcome = run_solver(ranks, words);
        INFO(outcome.out << outcome.err);
        REQUIRE(outcome.status == 0);
        std::vector<Field> fields;
        for (const char* name : field_files) fields.push_back(yoke::load_npy<float>(output + "/" + name));
        return fields;
    }

    /// The bytes of the three files.
    [[nodiscard]] std::string solve_to_bytes(const Words& words, int ranks) const {
        static_cast<void>(solve(words, ranks));
        std::string bytes;
        for (const char* name : field_files) bytes += test::read_file(output + "/" + name);
        return bytes;
    }

    /// Saves depths from 1 to 3 m as the input.
    Field save_random_depth(const yoke::Shape& shape) {
        const Field depth{shape};
        std::ranges::transform(random.values<float>(depth.size()), depth.data(), [](float x) { return 2 + x; });
        yoke::save_npy(input, depth);
        return depth;
    }

    void check_refused(Words words, const std::string& cause, int ranks = alone) const {
        if (std::ranges::count(words, "--output") == 0) words.insert(words.end(), {"--output", output});
        const test::Outcome outcome = run_solver(ranks, words);
        CHECK(outcome.status == 1);
        CHECK_CONTAINS(outcome.err, cause);
        CHECK(!test::fs::exists(output));
    }

    test::TemporaryFolder folder;
    std::string input = folder / "depth.npy";
    std::string output = folder / "out";
    test::Random random{1957};
};

double mass(const Field& h) {
    return std::accumulate(h.data(), h.data() + h.size(), 0.0);
}

}  // namespace

TEST_CASE_METHOD(InFolder, "mass is conserved, on wet ground and on dry") {
    const Field depth = save_random_depth({45, 67});
    for (std::int64_t i = 0; i < depth.size(); ++i) depth.data()[i] *= i % 67 < 20 && i / 67 < 30 ? 1.0F : 0.0F;
    yoke::save_npy(input, depth);
    for (const char* edges : {"wall", "periodic"}) {
        const Field h = solve({"--depth", input, "--edges", edges, "--time", "60"})[0];
        const double drift = mass(h) / mass(depth) - 1;
        std::cout << "with " << edges << " edges, the mass changed by " << drift << " of itself\n";
        CHECK(std::abs(drift) < 1e-6);
        // The water has reached every cell, and so every edge.
        CHECK(std::ranges::min(h.to_vector()) > 0.01F);
    }
}

TEST_CASE_METHOD(InFolder, "a dam break converges to Stoker's solution") {
    std::vector<double> errors;
    for (const int columns : {100, 400, 1600}) {
        const Field h = solve(
            {"--scenario", "dam-break", "--size", "3x" + std::to_string(columns), "--length", "100", "--time", "6"})[0];
        double error = 0;
        for (std::int64_t i = 0; i < h.size(); ++i) {
            const double x = (static_cast<double>(i % columns) + 0.5) * 100 / columns - 50;
            error += std::abs(h.data()[i] - reference::stoker_depth(2, 1, x / 6)) / static_cast<double>(h.size());
        }
        std::cout << "with " << columns << " columns, the mean error is " << error << " m\n";
        errors.push_back(error);
    }
    // The scheme is of first order, less a little for the kinks and the bore.
    const double least_gain = std::pow(4, 0.7);
    CHECK(errors[1] < errors[0] / least_gain);
    CHECK(errors[2] < errors[1] / least_gain);
    CHECK(errors[2] < 0.004);
}

TEST_CASE_METHOD(InFolder, "any number of ranks gives the same bits", "[mpi]") {
    struct Case {
        yoke::Shape shape;
        const char* edges;
        std::vector<int> rank_counts;
    };
    // The last has tiles of one cell.
    for (const auto& [shape, edges, rank_counts] :
         {Case{{61, 71}, "wall", {1, 2, 4, 5}}, Case{{61, 71}, "periodic", {1, 2, 4, 6}},
          Case{{70, 9}, "periodic", {3}}, Case{{2, 2}, "wall", {4}}}) {
        save_random_depth(shape);
        const Words words{"--depth", input, "--edges", edges, "--time", "5"};
        const std::string expected = solve_to_bytes(words, alone);
        for (const int ranks : rank_counts) {
            CAPTURE(shape, edges, ranks);
            CHECK((solve_to_bytes(words, ranks) == expected));
        }
    }
}

TEST_CASE_METHOD(InFolder, "large tiles, tuned or not, give the same bits", "[mpi][gpu]") {
    const Words words{"--scenario", "choppy", "--size", "4501x4603", "--edges", "periodic", "--time", "0.05"};
    CHECK((solve_to_bytes(words, 4) == solve_to_bytes(words, alone)));
    CHECK((solve_to_bytes({"--size", "300x700", "--time", "1", "--autotune"}, 2) ==
           solve_to_bytes({"--size", "300x700", "--time", "1"}, alone)));
}

TEST_CASE_METHOD(InFolder, "the fields match a plain solver's on the host") {
    for (const yoke::Shape& shape : {yoke::Shape{37, 531}, yoke::Shape{19, 30}, yoke::Shape{5, 1}}) {
        const Field depth = save_random_depth(shape);
        for (const bool periodic : {false, true}) {
            CAPTURE(shape, periodic);
            const std::vector<Field> fields = solve({"--depth", input, "--length", std::to_string(shape[1]), "--time",
                                                     "1", "--edges", periodic ? "periodic" : "wall"});
            const std::vector<reference::Cell> expected = reference::simulate(depth, 1, 1, periodic);
            std::size_t wrong = 0;
            for (std::size_t field = 0; field < 3; ++field) {
                REQUIRE(fields[field].shape() == shape);
                for (std::size_t i = 0; i < expected.size(); ++i) {
                    if (!(std::abs(fields[field].data()[i] - expected[i][field]) < 2e-5)) ++wrong;
                }
            }
            CHECK(wrong == 0);
        }
    }
    CHECK(test::read_file(output + "/h.png").starts_with("\x89PNG"));
}

TEST_CASE_METHOD(InFolder, "bad input is refused with its cause, and leaves no output") {
    const Words from_file{"--depth", input};
    check_refused(from_file, "No such file");
    const Field depth = save_random_depth({4, 5});
    test::fs::resize_file(input, test::fs::file_size(input) - 1);
    check_refused(from_file, "truncated");
    yoke::save_npy(input, depth.reinterpret(yoke::dtype<int>));
    check_refused(from_file, "the dtype int32, not float32");
    yoke::save_npy(input, depth.view(0));
    check_refused(from_file, "the shape (5,)");
    yoke::save_npy(input, Field{{0, 5}});
    check_refused(from_file, "the shape (0, 5)");
    for (const auto& [value, text] : {std::pair{-1.0F, "-1"}, {NAN, "nan"}, {INFINITY, "inf"}}) {
        depth(2, 3) = value;
        yoke::save_npy(input, depth);
        check_refused(from_file, std::string{"the depth "} + text + " in row 2, column 3");
    }

    for (const char* size : {"0", "4x", "4x5x6", "100001", "99999999999999999999"}) {
        check_refused({"--size", size}, "sides of 1 to 100000 cells");
    }
    check_refused({"--size", "100000"}, "100000 x 100000 cells need");
    check_refused({"--time", "nan"}, "--time is nan");
    check_refused({"--size", "8", "--length", "0.01", "--time", "1e9"}, "more than 100000000 steps");
    check_refused({"--scenario", "tsunami"}, "tsunami");
    check_refused({"--output", input}, "Not a directory");
    check_refused({"--output", output + "/deeper"}, "No such file");
}

TEST_CASE_METHOD(InFolder, "bad input ends every rank", "[mpi]") {
    check_refused({"--depth", input}, "No such file", 2);
    check_refused({"--output", output + "/deeper"}, "cannot write to", 2);
    check_refused({"--size", "2"}, "cannot be cut into 3 tiles", 3);
}

int main(int argc, char** argv) try {
    const yoke::DeviceInfo& device = yoke::default_device().info();
    std::cout << "Testing " << device.name << " on " << device.backend << '\n';
    return test::run_tests(argc, argv, {{"[mpi]", HAVE_MPI != 0}, {"[gpu]", device.kind == yoke::DeviceKind::gpu}});
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
