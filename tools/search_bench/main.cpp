// Scores the search strategies on spaces in which every configuration has been timed. See docs/search.md.
#include <yoke/search.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <fstream>
#include <limits>
#include <map>
#include <random>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace {

constexpr std::array<std::size_t, 3> budgets{50, 100, 200};
constexpr double never = std::numeric_limits<double>::infinity();

template <typename Number>
Number parse(const std::string& text) {
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size()) {
        throw std::runtime_error{"'" + text + "' is not a number of the kind expected"};
    }
    return value;
}

std::vector<std::string> fields_of(std::string_view line) {
    std::vector<std::string> fields(1);
    for (const char character : line) {
        if (character == ',') {
            fields.emplace_back();
        } else if (character != '\r') {
            fields.back() += character;
        }
    }
    return fields;
}

/// A CSV file with a column of integers for each parameter, then one of times that is empty for a failure.
class MeasuredSpace {
public:
    explicit MeasuredSpace(const std::string& path) {
        std::ifstream file{path};
        std::string line;
        if (!std::getline(file, line)) throw std::runtime_error{"cannot read " + path};
        names_ = fields_of(line);
        names_.pop_back();
        while (std::getline(file, line)) {
            const std::vector<std::string> fields = fields_of(line);
            if (fields.size() != names_.size() + 1) throw std::runtime_error{path + " is not a plain CSV table"};
            Row row;
            for (std::size_t i = 0; i < names_.size(); ++i) row.push_back(parse<std::int64_t>(fields[i]));
            const auto time = fields.back().empty() ? std::nullopt : std::optional{parse<double>(fields.back())};
            times_[row] = time;
            optimum_ = std::min(optimum_, time.value_or(never));
        }
        if (optimum_ == never) throw std::runtime_error{path + " has no times"};
    }

    /// It refers to this object.
    [[nodiscard]] yoke::SearchSpace space() const {
        yoke::SearchSpace space;
        for (std::size_t i = 0; i < names_.size(); ++i) {
            std::set<std::int64_t> values;
            for (const auto& [row, time] : times_) values.insert(row[i]);
            space.add(names_[i], std::vector<std::int64_t>{values.begin(), values.end()});
        }
        space.require(names_, [this](const yoke::Config& config) { return times_.contains(row_of(config)); });
        return space;
    }

    [[nodiscard]] std::optional<double> time(const yoke::Config& config) const { return times_.at(row_of(config)); }

    /// The optimum's time over the best of the first so many trials.
    [[nodiscard]] double score(const std::vector<yoke::SearchResult::Trial>& trials, std::size_t budget) const {
        double best = never;
        for (std::size_t i = 0; i < std::min(budget, trials.size()); ++i)
            best = std::min(best, trials[i].score.value_or(never));
        return optimum_ / best;
    }

private:
    using Row = std::vector<std::int64_t>;

    [[nodiscard]] Row row_of(const yoke::Config& config) const {
        Row row(names_.size());
        for (std::size_t i = 0; i < row.size(); ++i) row[i] = config.get<std::int64_t>(names_[i]);
        return row;
    }

    std::vector<std::string> names_;
    std::map<Row, std::optional<double>> times_;
    double optimum_ = never;
};

/// Interpolates between the two nearest values.
double quantile(std::vector<double> values, double share) {
    std::ranges::sort(values);
    const double position = share * static_cast<double>(values.size() - 1);
    const auto below = static_cast<std::size_t>(position);
    return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)], position - std::floor(position));
}

struct Cell {
    double median = 0;
    double tenth_percentile = 0;
};
using Cells = std::array<Cell, budgets.size()>;

/// No strategy's choices depend on its budget, so one run for each seed serves all the budgets.
Cells score_strategy(const MeasuredSpace& measured, yoke::Strategy strategy, std::uint64_t seeds) {
    const yoke::SearchSpace space = measured.space();
    const auto time = [&](const yoke::Config& config) { return measured.time(config); };
    std::array<std::vector<double>, budgets.size()> scores;
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
        const auto trials =
            yoke::search(space, time, {.budget = budgets.back(), .seed = seed, .strategy = strategy}).trials;
        for (std::size_t column = 0; column < budgets.size(); ++column)
            scores[column].push_back(measured.score(trials, budgets[column]));
    }
    Cells cells;
    std::ranges::transform(scores, cells.begin(), [](const std::vector<double>& sample) {
        return Cell{quantile(sample, 0.5), quantile(sample, 0.1)};
    });
    return cells;
}

std::string name_of(const std::string& path) {
    return std::filesystem::path{path}.stem().string();
}

void print_row(const std::string& name, const Cells& cells) {
    std::printf("%-24s", name.c_str());
    for (const Cell& cell : cells) std::printf("  %.4f / %.4f", cell.median, cell.tenth_percentile);
    std::printf("\n");
}

void print_table(const char* title, yoke::Strategy strategy, const std::vector<std::string>& paths,
                 std::uint64_t seeds) {
    std::printf("%-24s", title);
    for (const std::size_t budget : budgets) std::printf("  %3zu evaluations", budget);
    std::printf("\n");
    Cells mean;
    for (const std::string& path : paths) {
        const Cells cells = score_strategy(MeasuredSpace{path}, strategy, seeds);
        print_row(name_of(path), cells);
        for (std::size_t column = 0; column < cells.size(); ++column) {
            mean[column].median += cells[column].median / static_cast<double>(paths.size());
            mean[column].tenth_percentile += cells[column].tenth_percentile / static_cast<double>(paths.size());
        }
    }
    print_row("mean", mean);
    std::printf("\n");
}

using Trials = std::vector<yoke::SearchResult::Trial>;

/// The median scores after 20 and after 50 evaluations. The seeds take the priors in turn.
std::array<double, 2> score_start(const MeasuredSpace& measured, const std::vector<Trials>& priors,
                                  std::uint64_t seeds) {
    const yoke::SearchSpace space = measured.space();
    const auto time = [&](const yoke::Config& config) { return measured.time(config); };
    std::vector<double> early;
    std::vector<double> late;
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
        const Trials trials =
            yoke::search(space, time, {.budget = 50, .seed = seed, .prior = priors[seed % priors.size()]}).trials;
        early.push_back(measured.score(trials, 20));
        late.push_back(measured.score(trials, 50));
    }
    return {quantile(early, 0.5), quantile(late, 0.5)};
}

std::vector<Trials> priors_from(const MeasuredSpace& measured) {
    const yoke::SearchSpace space = measured.space();
    const auto time = [&](const yoke::Config& config) { return measured.time(config); };
    std::vector<Trials> priors;
    for (std::uint64_t seed = 1000; seed < 1020; ++seed)
        priors.push_back(yoke::search(space, time, {.budget = 200, .seed = seed}).trials);
    return priors;
}

std::vector<Trials> with_shuffled_scores(std::vector<Trials> priors) {
    std::mt19937_64 engine{1};
    for (Trials& trials : priors) {
        for (std::size_t i = trials.size(); i > 1; --i) std::swap(trials[i - 1].score, trials[engine() % i].score);
    }
    return priors;
}

/// The files are of one space on several devices. Each starts from the trials of each other one.
void print_warm_starts(const std::vector<std::string>& paths, std::uint64_t seeds) {
    const std::vector<MeasuredSpace> devices(paths.begin(), paths.end());
    std::vector<std::vector<Trials>> priors(devices.size());
    std::ranges::transform(devices, priors.begin(), priors_from);
    std::printf("Median score over %s seeds\n%-48s  20 cold, warm; gap closed  50 cold, warm, shuffled\n",
                std::to_string(seeds).c_str(), "from, to");
    for (std::size_t to = 0; to < devices.size(); ++to) {
        const auto cold = score_start(devices[to], {{}}, seeds);
        for (std::size_t from = 0; from < devices.size(); ++from) {
            if (from == to) continue;
            const auto warm = score_start(devices[to], priors[from], seeds);
            const auto shuffled = score_start(devices[to], with_shuffled_scores(priors[from]), seeds);
            std::printf("%-24s%-24s  %.4f  %.4f  %6.3f     %.4f  %.4f  %.4f\n", name_of(paths[from]).c_str(),
                        name_of(paths[to]).c_str(), cold[0], warm[0], (warm[0] - cold[0]) / (1 - cold[0]), cold[1],
                        warm[1], shuffled[1]);
        }
    }
}

/// The gaps between calls of a score that costs next to nothing, on a made-up space.
void print_time_per_choice() {
    yoke::SearchSpace space;
    for (const int length : {35, 10, 10, 10, 5, 2}) {
        std::vector<int> values;
        for (int value = 1; value <= length; ++value) values.push_back(value);
        space.add("p" + std::to_string(space.parameters().size()), values);
    }
    using Clock = std::chrono::steady_clock;
    std::optional<Clock::time_point> last;
    std::vector<double> milliseconds;
    const auto score = [&](const yoke::Config& config) {
        const Clock::time_point now = Clock::now();
        if (last) milliseconds.push_back(std::chrono::duration<double, std::milli>{now - *last}.count());
        last = now;
        double total = 0;
        for (const auto& [name, value] : config) total += std::cos(config.get<double>(name) + total);
        return total;
    };
    const std::size_t trials = yoke::search(space, score, {.budget = 3000}).trials.size();
    std::printf("%zu choices among %zu configurations: median %.2f ms, 99th percentile %.2f ms\n", trials,
                space.count(), quantile(milliseconds, 0.5), quantile(milliseconds, 0.99));
}

}  // namespace

int main(int argc, char** argv) try {
    std::vector<std::string> paths{argv + 1, argv + argc};
    std::uint64_t seeds = 100;
    if (paths.size() >= 2 && paths[0] == "--seeds") {
        seeds = parse<std::uint64_t>(paths[1]);
        paths.erase(paths.begin(), paths.begin() + 2);
    }
    const bool warm = !paths.empty() && paths[0] == "--warm";
    if (warm) paths.erase(paths.begin());
    if (paths.empty() || seeds == 0 || paths[0].starts_with('-')) {
        std::fputs("usage: search_bench [--seeds N] [--warm] SPACE.csv...\n", stderr);
        return 2;
    }
    if (warm) {
        print_warm_starts(paths, seeds);
        return 0;
    }
    std::printf("Optimum time / best time found: median / 10th percentile over %s seeds\n\n",
                std::to_string(seeds).c_str());
    print_table("learning", yoke::Strategy::learning, paths, seeds);
    print_table("random", yoke::Strategy::random, paths, seeds);
    print_time_per_choice();
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "search_bench: %s\n", error.what());
    return 1;
}
