// The subcommands. Each returns its exit status, or throws.
#pragma once

#include <string>
#include <vector>

namespace yoke::tool {

int list_devices(bool json);

struct TuneOptions {
    std::string builtin;
    std::string input;
    std::string shape;
    std::string dtype = "float32";
    std::string output;
};

int tune_builtin(const TuneOptions& options);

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
