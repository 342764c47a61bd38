// The command line of `yoke`.
#include "commands.hpp"

#include <CLI/CLI.hpp>

#include <cstdio>
#include <exception>

namespace yoke::tool {
namespace {

constexpr int usage_error = 2;

void add_devices(CLI::App& app, int& status) {
    CLI::App* command = app.add_subcommand("devices", "List the devices, and say why any backend is missing");
    command->footer("Example:\n  yoke devices --json");
    const CLI::Option* json = command->add_flag("--json")->description("Write JSON");
    command->callback([json, &status] { status = list_devices(json->count() != 0); });
}

void add_tune(CLI::App& app, int& status) {
    const auto options = std::make_shared<TuneOptions>();
    CLI::App* command = app.add_subcommand("tune", "Find the fastest configuration of a kernel");
    command->footer(
        "Examples:\n  yoke tune --builtin transpose --shape 4096x4096 --dtype complex64\n"
        "  yoke tune --builtin transpose --input matrix.npy --output transposed.npy");
    command->add_option("--builtin", options->builtin, "The built-in operation to tune")
        ->required()
        ->check(CLI::IsMember({"transpose"}));
    CLI::Option* input = command->add_option("--input", options->input, "A matrix to tune on, in place of random data")
                             ->type_name("FILE.npy");
    command->add_option("--shape", options->shape, "The random matrix's shape; by default one to suit the device")
        ->type_name("RxC")
        ->excludes(input);
    command->add_option("--dtype", options->dtype, "Its element type, by default float32")->excludes(input);
    command->add_option("--output", options->output, "Where to save the winner's result")->type_name("FILE.npy");
    command->callback([options, &status] { status = tune_builtin(*options); });
}

void add_bench(CLI::App& app, int& status) {
    const auto options = std::make_shared<BenchOptions>();
    CLI::App* command = app.add_subcommand("bench", "Time Yoke beside the bare driver");
    command->footer("Example:\n  YOKE_BACKEND=opencl yoke bench launch transpose-f32");
    command->add_option("ROW", options->rows, "The rows to time; by default all")
        ->check(CLI::IsMember(bench_row_names()));
    command->add_flag("--json", options->json, "Write JSON");
    command->add_flag("--small", options->small, "Use a 64th of the data, for a quick check with no targets");
    command->callback([options, &status] { status = run_bench(*options); });

    app.add_subcommand(time_compiles_command)->group("")->callback([&status] { status = time_compiles(); });
}

int run(int argc, const char* const* argv) {
    CLI::App app{"Lists devices, tunes kernels and measures speed.", "yoke"};
    app.footer(
        "YOKE_BACKEND (cuda or opencl) and YOKE_DEVICE (an index, or part of a name) choose the device.\n\n"
        "Example:\n  YOKE_BACKEND=opencl yoke tune --builtin transpose");
    app.set_version_flag("--version", "yoke " YOKE_VERSION);
    app.require_subcommand(0, 1);
    int status = 0;
    add_devices(app, status);
    add_tune(app, status);
    add_bench(app, status);
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : usage_error;
    }
    if (!app.get_subcommands().empty()) return status;
    std::fputs(app.help().c_str(), stderr);
    return usage_error;
}

}  // namespace
}  // namespace yoke::tool

int main(int argc, char** argv) {
    try {
        return yoke::tool::run(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "yoke: %s\n", error.what());
        return 1;
    }
}
