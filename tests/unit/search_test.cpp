#include "support/catch.hpp"

#include "search/searcher.hpp"

#include <yoke/search.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>
#include <set>

using yoke::Config;
using yoke::SearchSpace;
using yoke::Strategy;
using yoke::detail::Searcher;

namespace {

/// Parameters "a", "b" and so on, each counting from 0.
SearchSpace grid(const std::vector<std::size_t>& lengths) {
    SearchSpace space;
    char name = 'a';
    for (const std::size_t length : lengths) {
        std::vector<int> values(length);
        std::iota(values.begin(), values.end(), 0);
        space.add(std::string(1, name++), values);
    }
    return space;
}

/// Zero only at a=13 b=5 c=9 d=2.
double bowl(const Config& c) {
    return std::pow(c.get<int>("a") - 13, 2) + std::pow(c.get<int>("b") - 5, 2) + std::abs(c.get<int>("c") - 9) +
           (c.get<int>("d") == 2 ? 0 : 5);
}

std::vector<Config> combinations(const SearchSpace& space) {
    std::vector<Config> configs(1);
    for (const auto& [name, values] : space.parameters()) {
        std::vector<Config> longer;
        for (Config config : configs) {
            for (const yoke::Value& value : values) {
                config.set(name, value);
                longer.push_back(config);
            }
        }
        configs = std::move(longer);
    }
    return configs;
}

std::vector<std::string> tried(const yoke::SearchResult& result) {
    std::vector<std::string> texts;
    texts.reserve(result.trials.size());
    for (const auto& trial : result.trials) texts.push_back(trial.config.to_string());
    return texts;
}

std::size_t count_distinct(const std::vector<std::string>& texts) {
    return std::set<std::string>{texts.begin(), texts.end()}.size();
}

std::vector<Config> ask_for(Searcher& searcher, std::size_t count) {
    std::vector<Config> configs;
    while (configs.size() < count) {
        const std::optional<Config> config = searcher.ask();
        if (!config) break;
        configs.push_back(*config);
    }
    return configs;
}

constexpr auto constant = [](const Config& /*config*/) { return 1.0; };
constexpr auto always = [](const Config& /*config*/) { return true; };

}  // namespace

TEST_CASE("a configuration gives its values only as types that hold them") {
    Config config{{"n", 300}, {"x", 0.5}, {"on", true}, {"type", "float"}};
    CHECK(config.get<int>("n") == 300);
    CHECK(config.get<double>("n") == 300.0);
    CHECK(config.get<float>("x") == 0.5F);
    CHECK(config.get<bool>("on"));
    CHECK(config.get<std::string>("type") == "float");
    CHECK(config.to_string() == "n=300 x=0.5 on=true type=float");
    CHECK(config.defines() == yoke::Defines{{"n", "300"}, {"x", "0.5"}, {"on", "1"}, {"type", "float"}});

    CHECK_FAILS(InvalidArgument, "no parameter 'm'", config.get<int>("m"));
    CHECK_FAILS(InvalidArgument, "'x' is a real (0.5), not an integer", config.get<int>("x"));
    CHECK_FAILS(InvalidArgument, "does not fit", config.get<std::uint8_t>("n"));
    config.set("n", -1);
    CHECK_FAILS(InvalidArgument, "does not fit", config.get<std::size_t>("n"));

    CHECK(Config{{"a", 1}, {"b", 2}} == Config{{"b", 2}, {"a", 1}});
    CHECK(Config{{"a", 1}} != Config{{"a", 1.0}});
    CHECK(Config{{"a", 1}} != Config{{"a", 1}, {"b", 2}});
}

TEST_CASE("a search space refuses a bad description") {
    SearchSpace space = grid({2});
    CHECK_FAILS(InvalidArgument, "already has a parameter 'a'", space.add("a", {1}));
    CHECK_FAILS(InvalidArgument, "no values", space.add("b", std::vector<int>{}));
    CHECK_FAILS(InvalidArgument, "value 4 twice", space.add("b", {4, 5, 4}));
    CHECK_FAILS(InvalidArgument, "NaN", space.add("b", {std::nan("")}));
    CHECK_FAILS(InvalidArgument, "names 'b'", space.require({"b"}, always));
    CHECK_FAILS(InvalidArgument, "needs a function", space.require({"a"}, nullptr));
    CHECK(space.count() == 2);
    CHECK(!space.contains({{"a", 2}}));
    CHECK(!space.contains({{"a", 1}, {"b", 1}}));
}

TEST_CASE("pruned enumeration finds what brute force does") {
    std::mt19937 random{GENERATE(1U, 2U, 3U, 4U, 5U, 6U, 7U, 8U)};
    SearchSpace space = grid({4, 1, 5, 3, 2, 4});
    for (int condition = 0; condition < 3; ++condition) {
        std::vector<std::string> names;
        for (const auto& parameter : space.parameters()) {
            if (random() % 3 == 0) names.push_back(parameter.name);
        }
        space.require(names, [count = names.size()](const Config& c) {
            int mixed = 0;
            for (const auto& [name, value] : c) mixed += name[0] * c.get<int>(name);
            return c.size() == count && mixed % 3 != 1;
        });
    }
    std::vector<std::string> expected;
    for (const Config& config : combinations(space)) {
        if (space.contains(config)) expected.push_back(config.to_string());
    }
    CHECK(space.count() == expected.size());
    CHECK(tried(yoke::search(space, constant)) == expected);
}

TEST_CASE("conditions prune whole branches, and are never asked the same thing twice") {
    SearchSpace space = grid({100, 100, 100, 100, 100});
    int calls = 0;
    for (const char* names : {"de", "ab", "cd", "bc"}) {
        const std::string first(1, names[0]);
        const std::string second(1, names[1]);
        space.require({first, second}, [&calls, first, second](const Config& c) {
            ++calls;
            return c.get<int>(first) == c.get<int>(second);
        });
    }
    CHECK(space.count() == 100);
    CHECK(calls <= 4 * 100 * 100);
}

TEST_CASE("spaces past the limits are refused") {
    CHECK(grid({1000, 1000, 10}).count() == 10'000'000);
    CHECK_FAILS(InvalidArgument, "give a budget", yoke::search(grid({1000, 1000, 11}), bowl));
    SearchSpace linked = grid({1000, 1000, 11});
    linked.require({"a", "b"}, always);
    linked.require({"b", "c"}, always);
    CHECK_FAILS(InvalidArgument, "valid settings", linked.count());
    CHECK_FAILS(InvalidArgument, "2^64", grid(std::vector<std::size_t>(8, 256)).count());
    SearchSpace tangled = grid({1000, 1000, 1000});
    tangled.require({"a", "b", "c"}, always);
    CHECK_FAILS(InvalidArgument, "calls of its conditions", tangled.count());
}

TEST_CASE("a space that is too large to list is counted and searched") {
    SearchSpace space = grid(std::vector<std::size_t>(14, 16));
    space.require({"a", "b"}, [](const Config& c) { return c.get<int>("a") > c.get<int>("b"); });
    space.require({"e", "m"}, [](const Config& c) { return c.get<int>("e") == c.get<int>("m"); });
    CHECK(space.count() == (std::size_t{120} * 16) << 40U);

    const auto best_by = [&](Strategy strategy) {
        const yoke::SearchResult result = yoke::search(space, bowl, {.budget = 120, .strategy = strategy});
        std::set<std::string> distinct;
        for (const auto& trial : result.trials) {
            CHECK(space.contains(trial.config));
            distinct.insert(trial.config.to_string());
        }
        CHECK(distinct.size() == 120);
        return result.best_score;
    };
    CHECK(best_by(Strategy::learning) < best_by(Strategy::random));
}

TEST_CASE("a prior's best are tried first, and one that misleads costs few trials") {
    const SearchSpace space = grid({16, 8, 10, 3});
    std::vector<yoke::SearchResult::Trial> prior = yoke::search(space, bowl, {.budget = 80}).trials;
    prior.push_back({{{"a", 99}}, -1.0});
    CHECK(yoke::search(space, bowl, {.budget = 1, .prior = prior}).best_score == 0);

    for (auto& trial : prior) trial.score = -trial.score.value_or(0);
    for (std::uint64_t seed = 0; seed != 5; ++seed)
        CHECK(yoke::search(space, bowl, {.budget = 80, .seed = seed, .prior = prior}).best_score == 0);
}

TEST_CASE("a search spends its budget on distinct valid configurations, and repeats by seed") {
    const Strategy strategy = GENERATE(Strategy::learning, Strategy::random);
    SearchSpace space = grid({16, 8, 10, 3});
    space.require({"a", "b"}, [](const Config& c) { return c.get<int>("a") > c.get<int>("b"); });
    const auto run = [&](std::uint64_t seed) {
        return yoke::search(space, bowl, {.budget = 40, .seed = seed, .strategy = strategy});
    };
    const yoke::SearchResult result = run(1);
    CHECK(result.trials.size() == 40);
    CHECK(count_distinct(tried(result)) == 40);
    for (const auto& trial : result.trials) {
        CHECK(space.contains(trial.config));
        CHECK(bowl(trial.config) >= result.best_score);
    }
    CHECK(bowl(result.best) == result.best_score);
    CHECK(tried(run(1)) == tried(result));
    CHECK(tried(run(2)) != tried(result));
}

TEST_CASE("the learning search finds one optimum in 16,000 despite failures and negative scores") {
    const auto score = [](const Config& c) -> std::optional<double> {
        if (c.get<int>("a") < 3) return std::nullopt;
        return c.get<int>("b") > 16 ? std::nan("") : bowl(c) - 50;
    };
    const std::uint64_t seed = GENERATE(1U, 2U, 3U);
    CHECK(yoke::search(grid({20, 20, 10, 4}), score, {.budget = 100, .seed = seed}).best_score == -50);
}

TEST_CASE("the learning search takes long lists and values of every kind") {
    SearchSpace space = grid({2000});
    space.add("type", {"half", "float", "double"});
    space.add("fused", {false, true});
    space.add("scale", {0.5, -1.0, 4.0});
    const auto score = [](const Config& c) {
        return std::abs(c.get<int>("a") - 700) / 100.0 + (c.get<std::string>("type") == "float" ? 0 : 3) +
               (c.get<bool>("fused") ? 0 : 3) + c.get<double>("scale");
    };
    CHECK(yoke::search(space, score, {.budget = 80}).best_score < -0.8);
}

TEST_CASE("equal and infinite scores do not stall a search that nearly covers its space") {
    const double other = GENERATE(0.0, 1.0, std::numeric_limits<double>::infinity());
    const auto score = [&](const Config& c) { return c.get<int>("a") == 0 ? 0.0 : other; };
    CHECK(count_distinct(tried(yoke::search(grid({6, 5, 5}), score, {.budget = 149}))) == 149);
}

TEST_CASE("a search reports what stops it") {
    SearchSpace space = grid({3});
    const auto failing = [](const Config& /*config*/) { return std::optional<double>{}; };
    CHECK_FAILS(Error, "every configuration failed: 3 tried", yoke::search(space, failing));
    CHECK_FAILS(InvalidArgument, "at least one evaluation", yoke::search(space, constant, {.budget = 0}));
    CHECK_FAILS(InvalidArgument, "more than 0 seconds", yoke::search(space, constant, {.seconds = 0}));
    CHECK(yoke::search(space, constant, {.seconds = 1e-12}).trials.size() == 1);
    space.require({}, [](const Config& /*config*/) { return false; });
    CHECK_FAILS(InvalidArgument, "is empty", yoke::search(space, constant));
}

TEST_CASE("a searcher resumes from told scores and hands out the rest in batches") {
    const SearchSpace space = grid({4, 3, 4, 3});
    Searcher searcher{space, {.budget = GENERATE(100U, 1000U)}};
    const std::vector<Config> all = combinations(space);
    std::vector<std::string> seen;
    for (std::size_t i = 0; i < all.size(); i += 7) {
        searcher.tell(all[i], bowl(all[i]));
        searcher.tell(all[i], std::nullopt);
        seen.push_back(all[i].to_string());
    }
    for (auto batch = ask_for(searcher, 16); !batch.empty(); batch = ask_for(searcher, 16)) {
        std::ranges::reverse(batch);
        for (const Config& config : batch) {
            searcher.tell(config, bowl(config));
            seen.push_back(config.to_string());
        }
    }
    CHECK(seen.size() == searcher.space_size());
    CHECK(count_distinct(seen) == all.size());
    CHECK_FAILS(InvalidArgument, "not in the search space", searcher.tell({{"a", 1}}, 1.0));
}
