#include "tuning/winners.hpp"

#include "base/hash.hpp"
#include "base/log.hpp"

#include <yoke/error.hpp>
#include <yoke/tuning_store.hpp>

#include <algorithm>
#include <cmath>

namespace yoke::detail {
namespace {

constexpr std::size_t most_neighbours = 8;

/// Another row of the store, for a problem of the same name.
struct Neighbour {
    std::int64_t id;
    std::string best;  ///< Empty if it has no winner.
    bool same_code;    ///< Whether its version, source and values are the same.
    bool other_device;
    std::size_t unlike_entries;  ///< In its key, other than integers that differ.
    double distance;             ///< Between those integers, in doublings.
};

void compare_keys(const Config& wanted, const Config& stored, Neighbour& neighbour) {
    neighbour.unlike_entries = stored.size() > wanted.size() ? 1 : 0;
    const auto doublings = [](std::int64_t size) { return std::log2(1 + std::abs(static_cast<double>(size))); };
    for (const auto& [name, value] : wanted) {
        const Value* const other = stored.find(name);
        const auto* const size = std::get_if<std::int64_t>(&value.variant());
        const auto* const other_size = other != nullptr ? std::get_if<std::int64_t>(&other->variant()) : nullptr;
        if (size != nullptr && other_size != nullptr) {
            neighbour.distance += std::abs(doublings(*size) - doublings(*other_size));
        } else if (other == nullptr || *other != value) {
            ++neighbour.unlike_entries;
        }
    }
}

/// The nearest first, and of equals the latest.
std::vector<Neighbour> neighbours_of(Database& store, const ProblemKey& key) {
    const Config wanted = decode_config(key.arguments);
    std::vector<Neighbour> all;
    store.run(
        "SELECT id, best, version = ?2 AND digest = ?4, (device, platform) != (?5, ?6), arguments FROM problems "
        "WHERE name = ?1 AND (version, arguments, digest, device, platform, driver) != (?2, ?3, ?4, ?5, ?6, ?7) "
        "ORDER BY id DESC",
        {key.name, key.version, key.arguments, key.digest, key.device, key.platform, key.driver}, [&](const Row& row) {
            all.push_back({row.integer(0), row.text(1), row.integer(2) != 0, row.integer(3) != 0, 0, 0});
            compare_keys(wanted, decode_config(row.text(4)), all.back());
        });
    std::ranges::stable_sort(all, {}, [](const Neighbour& each) {
        return std::tuple{each.unlike_entries, each.other_device, each.distance};
    });
    return all;
}

/// A store that cannot be read is as good as an empty one.
void read_store(const std::function<void(Database&)>& read) {
    try {
        Database store{TuningStore{}.path(), Database::Mode::read};
        read(store);
    } catch (const Error& error) {
        log(Level::warn, "{}", error.what());
    }
}

}  // namespace

ProblemKey key_of(const TuningProblem& problem, const DeviceInfo& device) {
    std::string covered = hash(problem.source);
    for (const SearchSpace::Parameter& parameter : problem.space.parameters()) {
        for (const Value& value : parameter.values) covered += encode(Config{{parameter.name, value}});
    }
    Config key = problem.key;
    if (problem.objective == TuningProblem::Objective::energy) key.set("yoke objective", "energy");
    // NVIDIA gives its OpenCL platform the name of its CUDA one.
    return {problem.name,         problem.version, encode(key),
            hash(covered),        device.name,     device.backend + ": " + device.platform,
            device.driver_version};
}

std::int64_t problem_id(Database& store, const ProblemKey& key) {
    std::int64_t id = 0;
    store.run(
        "INSERT INTO problems (name, version, arguments, digest, device, platform, driver) "
        "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE SET name = name RETURNING id",
        {key.name, key.version, key.arguments, key.digest, key.device, key.platform, key.driver},
        [&](const Row& row) { id = row.integer(0); });
    return id;
}

bool store_winner(Database& store, const Winner& winner, bool regardless) {
    return store.run(
               "UPDATE problems SET best = ?2, seconds = ?3, tuned_at = ?4 "
               "WHERE id = ?1 AND (?5 OR tuned_at IS NULL OR tuned_at < ?4)",
               {problem_id(store, winner.key), winner.best, winner.seconds, winner.tuned_at,
                std::int64_t{regardless ? 1 : 0}}) != 0;
}

std::optional<Config> in_space(const SearchSpace& space, const std::string& encoded) {
    const Config stored = decode_config(encoded);
    if (!space.contains(stored)) return std::nullopt;
    Config ordered;
    for (const SearchSpace::Parameter& parameter : space.parameters())
        ordered.set(parameter.name, *stored.find(parameter.name));
    return ordered;
}

std::vector<Match> find_winners(const TuningProblem& problem, const DeviceInfo& device) {
    const ProblemKey key = key_of(problem, device);
    std::vector<Match> matches;
    read_store([&](Database& store) {
        store.run(
            "SELECT best, device = ?5 AND platform = ?6 AND driver = ?7 FROM problems "
            "WHERE name = ?1 AND version = ?2 AND arguments = ?3 AND digest = ?4 AND best IS NOT NULL "
            "ORDER BY device = ?5 DESC, platform = ?6 DESC, driver = ?7 DESC, tuned_at DESC",
            {key.name, key.version, key.arguments, key.digest, key.device, key.platform, key.driver},
            [&](const Row& row) {
                if (std::optional<Config> config = in_space(problem.space, row.text(0))) {
                    matches.push_back({std::move(*config), row.integer(1) != 0});
                }
            });
    });
    return matches;
}

std::vector<Config> find_winners_of_like_keys(const TuningProblem& problem, const DeviceInfo& device) {
    std::vector<Config> winners;
    read_store([&](Database& store) {
        for (const Neighbour& other : neighbours_of(store, key_of(problem, device))) {
            if (other.best.empty() || !other.same_code || other.unlike_entries != 0) continue;
            const std::optional<Config> config = in_space(problem.space, other.best);
            if (config && std::ranges::count(winners, *config) == 0) winners.push_back(*config);
            if (winners.size() == most_neighbours) break;
        }
    });
    return winners;
}

std::vector<SearchResult::Trial> find_prior(const TuningProblem& problem, const DeviceInfo& device) {
    std::vector<SearchResult::Trial> trials;
    const auto add = [&](const std::string& encoded, double seconds) {
        if (std::optional<Config> config = in_space(problem.space, encoded))
            trials.push_back({std::move(*config), seconds});
    };
    read_store([&](Database& store) {
        const std::vector<Neighbour> others = neighbours_of(store, key_of(problem, device));
        for (std::size_t i = 0; i != std::min(others.size(), most_neighbours) && trials.empty(); ++i) {
            // The winner comes first. An imported one has no trials.
            if (!others[i].best.empty()) add(others[i].best, 0);
            store.run("SELECT config, samples FROM trials WHERE problem = ?1 AND status = 'ok'", {others[i].id},
                      [&](const Row& row) {
                          if (const auto samples = decode_samples(row.text(1)); !samples.empty())
                              add(row.text(0), std::ranges::min(samples));
                      });
        }
    });
    return trials;
}

}  // namespace yoke::detail
