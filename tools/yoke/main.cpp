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

void add_selftest(CLI::App& app, int& status) {
    const auto options = std::make_shared<SelftestOptions>();
    CLI::App* command =
        app.add_subcommand("selftest", "Hold copies, the dialect and the built-ins against the host, on one device");
    command->footer("Example:\n  YOKE_DEVICE=opencl:1 yoke selftest");
    command->add_option("PART", options->parts, "The parts to run; by default all")
        ->check(CLI::IsMember(selftest_part_names()));
    command->add_flag("--worker", options->worker)->group("");
    command->callback([options, &status] { status = run_selftest(*options); });
}

void add_check(CLI::App& app, int& status) {
    const auto options = std::make_shared<CheckOptions>();
    CLI::App* command =
        app.add_subcommand("check", "Compile a kernel file with every compiler here, with or without its GPU");
    command->footer(
        "Examples:\n  yoke check filter.kernel -D WIDTH=13\n  yoke check filter.kernel --arch sm_80,gfx90a "
        "--no-spills");
    command->add_option("FILE", options->file, "The source; its folder is searched for headers")->required();
    command
        ->add_option("--arch", options->architectures,
                     "Compile only for these, such as sm_90, gfx90a, gfx1030, pvc or dg2")
        ->type_name("NAME")
        ->delimiter(',')
        ->allow_extra_args(false);
    command->add_option("-D", options->defines, "Define a macro")->type_name("NAME[=VALUE]")->allow_extra_args(false);
    command->add_option("-I", options->include_dirs, "Search a folder for headers")
        ->type_name("FOLDER")
        ->allow_extra_args(false);
    const std::map<std::string, Language> languages{
        {"portable", Language::portable}, {"cuda", Language::cuda}, {"opencl", Language::opencl}};
    command
        ->add_option_function<std::string>(
            "--language", [options, languages](const std::string& name) { options->language = languages.at(name); },
            "By default portable")
        ->check(CLI::IsMember(languages));
    command->add_flag("--sub-groups", options->sub_groups,
                      "Compile with real sub-groups, as CompileOptions::sub_groups does");
    command->add_flag("--no-spills", options->no_spills, "Fail if a kernel spills registers");
    command->callback([options, &status] { status = run_check(*options); });
}

void add_search_options(CLI::App& command, TuneOptions& options) {
    const auto optional = [&]<typename T>(const char* name, std::optional<T>& value, const char* help) {
        return command.add_option_function<T>(
            name, [&value](const T& given) { value = given; }, help);
    };
    const CLI::Range positive{1e-9, 1e15, "above 0"};
    optional("--budget", options.budget,
             "The most configurations to try; this or --seconds replaces the file's whole budget")
        ->check(positive);
    optional("--seconds", options.seconds, "The most time to spend")->check(positive);
    optional("--seed", options.seed, "The search's seed");
    command.add_option("--strategy", options.strategy, "How to choose what to try; by default as the file says")
        ->check(CLI::IsMember({"learning", "random"}));
    command.add_option("--device", options.device, "The device, as YOKE_DEVICE would name it");
    command.add_option("--objective", options.objective, "What the winner has least of; by default time")
        ->check(CLI::IsMember({"time", "energy"}));
    command.add_flag("--energy", options.energy, "Also measure each candidate's energy, in half a second");
    command.add_option("--time-limit", options.time_limit, "Seconds for one candidate, by default 30")->check(positive);
    command.add_flag("--flush-cache", options.flush_cache, "Empty the device's cache before each run");
    command.add_flag("--afresh", options.afresh,
                     "Run stored trials again, but for those that crashed or timed out (see db forget)");
    CLI::Option* tolerance =
        optional("--tolerance", options.tolerance,
                 "The error that a real output may have, as T + T * |expected|; it replaces the file's own")
            ->type_name("T")
            ->check(CLI::Range{0.0, 1e15, "0 or more"});
    command.add_flag("--no-check", options.no_check, "Time every candidate that runs, whatever it writes")
        ->excludes(tolerance);
    optional("--failed-process", options.failed_process, "")->group("");
}

void add_tune(CLI::App& app, int& status, const std::vector<std::string>& words) {
    const auto options = std::make_shared<TuneOptions>();
    CLI::App* command = app.add_subcommand("tune", "Find the fastest right configuration of a kernel");
    command->footer(
        "Examples:\n  yoke tune problem.json --budget 100 --output results.json --report report.html\n"
        "  yoke tune --builtin transpose --input matrix.npy --output transposed.npy");
    CLI::Option* problem = command->add_option("PROBLEM", options->problem, "A problem file in the T1 format");
    command->add_flag("--count", options->count, "Only print how many configurations the file has")->needs(problem);
    add_search_options(*command, *options);
    command->add_option("--output", options->output, "Where to save T4 results, or a built-in's result as .npy")
        ->type_name("FILE");
    command->add_option("--report", options->report, "Where to save a page about the run")->type_name("FILE.html");

    std::vector<std::string> builtins = builtin_names();
    builtins.emplace_back("all");
    CLI::Option* builtin = command->add_option("--builtin", options->builtin, "Tune a built-in operation instead")
                               ->check(CLI::IsMember(builtins))
                               ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast)
                               ->excludes(problem);
    CLI::Option* input =
        command->add_option("--input", options->input, "A matrix to tune it on, in place of random data")
            ->type_name("FILE.npy")
            ->needs(builtin);
    command->add_option("--shape", options->shape, "The random matrix's shape; by default one to suit the device")
        ->type_name("RxC")
        ->needs(builtin)
        ->excludes(input);
    command->add_option("--dtype", options->dtype, "Its element type, by default float32 or complex64")
        ->needs(builtin)
        ->excludes(input);

    command->add_flag("--worker", options->worker)->group("");
    command->add_flag("--compiler", options->compiler)->group("");
    command->add_option("--last-death", options->last_death)->group("");
    command->add_flag("--timed-out", options->timed_out)->group("");
    command->callback([options, &status, &words] {
        if (options->problem.empty() && options->builtin.empty()) throw CLI::RequiredError{"PROBLEM or --builtin"};
        if (options->builtin == "all" && !(options->output.empty() && options->report.empty())) {
            throw CLI::ValidationError{"--output and --report are for one built-in, not for all"};
        }
        status = options->worker ? run_worker(*options) : run_tune(*options, {words.begin() + 2, words.end()});
    });
}

void add_db(CLI::App& app, int& status) {
    const auto word = std::make_shared<std::string>();
    CLI::App* db = app.add_subcommand("db", "Manage the store of tuning results, which YOKE_TUNE_DB can name");
    db->footer("Example:\n  yoke db export winners.jsonl");
    db->require_subcommand(1);
    db->add_subcommand("list", "List the problems and their winners")
        ->footer("Example:\n  yoke db list")
        ->callback([&status] { status = list_store(); });
    db->add_subcommand("export", "Write the winners as text")
        ->callback([word, &status] { status = export_store(*word); })
        ->add_option("FILE", *word, "By default standard output");
    db->add_subcommand("import", "Merge exported winners; the later of two stays")
        ->footer("Example:\n  yoke db import winners.jsonl")
        ->callback([word, &status] { status = import_store(*word); })
        ->add_option("FILE", *word, "An export, or several joined")
        ->required();
    db->add_subcommand("forget", "Remove a problem's winners and trials, on every device")
        ->footer("Example:\n  yoke db forget yoke.transpose")
        ->callback([word, &status] { status = forget_problem(*word); })
        ->add_option("NAME", *word, "As `yoke db list` shows it")
        ->required();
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
    CLI::App app{"Lists and tests devices, checks and tunes kernels, and measures speed.", "yoke"};
    app.footer(
        "YOKE_BACKEND (cuda or opencl) and YOKE_DEVICE (an index, or part of a name) choose the device.\n\n"
        "Example:\n  YOKE_BACKEND=opencl yoke tune --builtin transpose");
    app.set_version_flag("--version", "yoke " YOKE_VERSION);
    app.require_subcommand(0, 1);
    int status = 0;
    add_devices(app, status);
    add_selftest(app, status);
    add_check(app, status);
    const std::vector<std::string> words{argv, argv + argc};
    add_tune(app, status, words);
    add_db(app, status);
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
