#include "options.hpp"

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <charconv>
#include <map>

namespace water {
namespace {

yoke::Shape parse_size(std::string_view text) {
    const auto side = [&](std::string_view digits) {
        std::int64_t cells = 0;
        const char* end = digits.data() + digits.size();
        if (std::from_chars(digits.data(), end, cells).ptr == end && cells >= 1 && cells <= max_side) return cells;
        throw std::invalid_argument{
            fmt::format("--size is '{}', not N or ROWSxCOLUMNS with sides of 1 to {} cells", text, max_side)};
    };
    const std::size_t cross = text.find('x');
    if (cross == std::string_view::npos) return {side(text), side(text)};
    return {side(text.substr(0, cross)), side(text.substr(cross + 1))};
}

void require_within(std::string_view option, double value, double least, double most) {
    if (value >= least && value <= most) return;
    throw std::invalid_argument{fmt::format("{} is {:g}, which is not from {:g} to {:g}", option, value, least, most)};
}

}  // namespace

Options parse_options(int argc, const char* const* argv) {
    const std::map<std::string, Scenario> scenarios{
        {"drop", Scenario::drop}, {"dam-break", Scenario::dam_break}, {"choppy", Scenario::choppy}};
    Options options;
    std::string scenario = "drop";
    std::string size;
    std::string edges = "wall";
    std::string depth_file;

    CLI::App app{"Solves the 2-D shallow-water equations from still water, alone or under mpirun.", "shallow_water"};
    app.footer(
        "Examples:\n  shallow_water --scenario dam-break --size 64x1024 --time 8\n"
        "  mpirun -n 4 shallow_water --depth lake.npy --length 2000 --time 60 --output lake\n"
        "  shallow_water --bench --tune");
    app.option_defaults()->always_capture_default();
    CLI::Option* scenario_option =
        app.add_option("--scenario", scenario, "A built-in start")->check(CLI::IsMember(scenarios));
    CLI::Option* size_option =
        app.add_option("--size", size, "Its cells: by default 512, or 8192 with --bench")->type_name("N|ROWSxCOLUMNS");
    CLI::Option* depth_option =
        app.add_option("--depth", depth_file, "Start from these float32 depths in metres instead")
            ->type_name("FILE.npy")
            ->excludes(scenario_option, size_option);
    app.add_option("--length", options.length, "The length of a row; cells are square")->type_name("METRES");
    CLI::Option* time_option = app.add_option("--time", options.seconds, "The time to simulate")->type_name("SECONDS");
    app.add_option("--edges", edges, "What the water meets at the edges")->check(CLI::IsMember({"wall", "periodic"}));
    CLI::Option* output_option =
        app.add_option("--output", options.output, "Where to write h.npy, hu.npy, hv.npy and h.png")
            ->type_name("FOLDER");
    app.add_flag("--tune,--autotune", options.tune,
                 "Use the kernel's fastest shape, found once and stored. mpirun takes --tune for its own");
    app.add_flag("--bench", options.bench, "Only time a step against a copy on the device")
        ->excludes(scenario_option, depth_option, time_option, output_option);

    try {
        app.parse(argc, argv);
    } catch (const CLI::CallForHelp&) {
        options.help = app.help();
        return options;
    } catch (const CLI::ParseError& error) {
        throw std::invalid_argument{fmt::format("{} (see --help)", error.what())};
    }

    require_within("--length", options.length, 1e-3, 1e8);
    require_within("--time", options.seconds, 1e-6, 1e9);
    if (options.output.empty()) throw std::invalid_argument{"--output is empty"};
    options.scenario = scenarios.at(scenario);
    options.periodic = edges == "periodic";
    if (options.bench) options.size = {8192, 8192};
    if (*size_option) options.size = parse_size(size);
    if (*depth_option) options.depth_file = depth_file;
    return options;
}

}  // namespace water
