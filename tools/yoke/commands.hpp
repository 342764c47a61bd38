// The subcommands. Each returns its exit status, or throws.
#pragma once

#include <yoke/device.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace yoke::tool {

int list_devices(bool json);

struct SelftestOptions {
    std::vector<std::string> parts;
    bool worker = false;  ///< Runs the one part in this process.
};

std::vector<std::string> selftest_part_names();
int run_selftest(const SelftestOptions& options);

struct CheckOptions {
    std::string file;
    std::vector<std::string> architectures;
    std::vector<std::string> defines;  ///< "NAME" or "NAME=VALUE".
    std::vector<std::string> include_dirs;
    Language language = Language::portable;
    bool sub_groups = false;
    bool no_spills = false;
};

int run_check(const CheckOptions& options);

struct TuneOptions {
    std::string problem;
    bool count = false;
    std::optional<std::size_t> budget;
    std::optional<double> seconds;
    std::optional<std::uint64_t> seed;
    std::string strategy;
    std::string device;
    std::string objective;
    bool energy = false;
    double time_limit = 30;
    bool flush_cache = false;
    bool afresh = false;
    std::optional<double> tolerance;
    bool no_check = false;
    std::string output;
    std::string report;

    std::string builtin;
    std::string input;
    std::string shape;
    std::string dtype;

    bool worker = false;
    bool compiler = false;              ///< Whether the worker only compiles, for another.
    std::string last_death;             ///< How the worker before this one ended, if there was one.
    std::optional<int> failed_process;  ///< That worker, if its candidate is to blame.
    bool timed_out = false;
};

/// `command_line` is what follows "tune", to pass on to the workers.
int run_tune(const TuneOptions& options, const std::vector<std::string>& command_line);
int run_worker(const TuneOptions& options);
std::vector<std::string> builtin_names();

int list_store();
int export_store(const std::string& path);
int import_store(const std::string& path);
int forget_problem(const std::string& name);

struct BenchOptions {
    std::vector<std::string> rows;
    bool json = false;
    bool small = false;
};

std::vector<std::string> bench_row_names();
int run_bench(const BenchOptions& options);

/// The process that the warm-compile row starts. It prints how long built-in kernels took to compile.
int time_compiles();

inline constexpr const char* time_compiles_command = "time-compiles";

}  // namespace yoke::tool
