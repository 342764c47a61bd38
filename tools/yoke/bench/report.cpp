// `yoke bench`: running the rows, and printing what they measured.
#include "bench/rows.hpp"
#include "commands.hpp"
#include "json.hpp"
#include "temporary_folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>

namespace yoke::tool {
namespace {

struct Row {
    const char* name;
    Measurements (*measure)(Bench&);
};

constexpr std::array all_rows{
    Row{"launch", rows::launch},
    Row{"tuned-launch", rows::tuned_launch},
    Row{"warm-compile", rows::warm_compile},
    Row{"allocate", rows::allocate},
    Row{"upload", rows::upload},
    Row{"download", rows::download},
    Row{"get-new", rows::get_new},
    Row{"pinned", rows::pinned},
    Row{"column-to-host", rows::column_to_host},
    Row{"column-on-device", rows::column_on_device},
    Row{"block-on-device", rows::block_on_device},
    Row{"zero", rows::zero},
    Row{"mapped-update", rows::mapped_update},
    Row{"replay", rows::replay},
    Row{"replay-chain", rows::replay_chain},
    Row{"replay-branches", rows::replay_branches},
    Row{"replay-shapes", rows::replay_shapes},
    Row{"record", rows::record},
    Row{"transpose-f32", rows::transpose_f32},
    Row{"transpose-u8", rows::transpose_u8},
    Row{"transpose-c64", rows::transpose_c64},
    Row{"transpose-shapes", rows::transpose_shapes},
    Row{"row-sum-square", rows::row_sum_square},
    Row{"row-sum-short", rows::row_sum_short},
    Row{"row-sum-long", rows::row_sum_long},
    Row{"masked-sum", rows::masked_sum},
    Row{"sum-shapes", rows::sum_shapes},
    Row{"percentile5", rows::percentile5},
    Row{"percentile5-shapes", rows::percentile5_shapes},
    Row{"fused", rows::fused},
    Row{"fill", rows::fill},
    Row{"fused-shapes", rows::fused_shapes},
    Row{"permute", rows::permute},
    Row{"permute-shapes", rows::permute_shapes},
    Row{"sum-middle", rows::sum_middle},
    Row{"sum-outer", rows::sum_outer},
    Row{"variance", rows::variance},
    Row{"argmax", rows::argmax},
    Row{"power", rows::power},
    Row{"standardise", rows::standardise},
    Row{"functions", rows::functions},
    Row{"beamform", rows::beamform},
    Row{"array-shapes", rows::array_shapes},
    Row{"small-sum", rows::small_sum},
    Row{"small-statement", rows::small_statement},
    Row{"scan", rows::scan},
    Row{"scan-rows", rows::scan_rows},
    Row{"scan-columns", rows::scan_columns},
    Row{"compress", rows::compress},
    Row{"histogram", rows::histogram},
    Row{"sort", rows::sort},
    Row{"argsort", rows::argsort},
    Row{"sort-small", rows::sort_small},
    Row{"sort-rows", rows::sort_rows},
    Row{"median", rows::median_row},
    Row{"top-k", rows::top_k},
    Row{"take", rows::take},
    Row{"uniform", rows::uniform},
    Row{"normal", rows::normal},
    Row{"primitive-data", rows::primitive_data},
    Row{"primitive-shapes", rows::primitive_shapes},
    Row{"fft", rows::fft},
    Row{"rfi-flagger", rows::rfi_flagger},
    Row{"autotune", rows::autotune},
};

constexpr const char* line_format = "{:<18} {:<40} {:>14} {:>14} {:<24} {:>7} {}\n";

const char* name(Measurement::Unit unit) {
    return unit == Measurement::Unit::microseconds ? "us" : "GB/s";
}

void print_line(const Row& row, const Measurement& measured) {
    const auto quantity = [&](double value) {
        return fmt::format("{:.{}f} {}", value, value < 100 ? 2 : 0, name(measured.unit));
    };
    const std::string verdict = measured.target ? fmt::format("{:7.3f} {}", *measured.target,
                                                              measured.ratio() >= *measured.target ? "met" : "MISSED")
                                                : "";
    fmt::print(line_format, row.name, measured.work, quantity(measured.value), quantity(measured.baseline),
               measured.baseline_name, fmt::format("{:.3f}", measured.ratio()), verdict);
    std::fflush(stdout);
}

Json to_json(const Row& row, const Measurement& measured) {
    return {{"row", row.name},
            {"work", measured.work},
            {"unit", name(measured.unit)},
            {"value", measured.value},
            {"baseline_name", measured.baseline_name},
            {"baseline", measured.baseline},
            {"ratio", measured.ratio()},
            {"target", measured.target ? Json(*measured.target) : Json()},
            {"met", measured.target ? Json(measured.ratio() >= *measured.target) : Json()}};
}

}  // namespace

std::vector<std::string> bench_row_names() {
    std::vector<std::string> names(all_rows.size());
    std::ranges::transform(all_rows, names.begin(), &Row::name);
    return names;
}

int run_bench(const BenchOptions& options) {
    // The rows are for the built-ins' defaults, and must leave the user's store alone.
    const TemporaryFolder folder;
    setenv("YOKE_TUNE_DB", (folder.path() + "/tuning.db").c_str(), 1);
    Bench bench{default_device(), options.small};
    const DeviceInfo& device = bench.device();
    Json report{{"device", device.name},
                {"backend", device.backend},
                {"driver_version", device.driver_version},
                {"rows", Json::array()}};
    if (!options.json) {
        fmt::print("{} on {}, driver {}. A ratio above 1 means that Yoke is faster.\n\n", device.name, device.backend,
                   device.driver_version);
        fmt::print(line_format, "row", "work", "yoke", "baseline", "", "ratio", " target");
    }

    int status = 0;
    for (const Row& row : all_rows) {
        if (!options.rows.empty() && std::ranges::count(options.rows, row.name) == 0) continue;
        try {
            for (const Measurement& measured : row.measure(bench)) {
                report["rows"].push_back(to_json(row, measured));
                if (!options.json) print_line(row, measured);
            }
        } catch (const std::exception& error) {
            const bool skipped = dynamic_cast<const Unsupported*>(&error) != nullptr;
            const char* outcome = skipped ? "skipped" : "failed";
            if (!skipped) status = 1;
            report["rows"].push_back({{"row", row.name}, {outcome, error.what()}});
            if (!options.json) fmt::print("{:<18} {}: {}\n", row.name, outcome, error.what());
        }
    }
    if (options.json) print_json(report);
    return status;
}

}  // namespace yoke::tool
