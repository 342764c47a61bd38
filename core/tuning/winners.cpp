#include "tuning/winners.hpp"

#include "base/hash.hpp"
#include "base/log.hpp"

#include <yoke/error.hpp>
#include <yoke/tuning_store.hpp>

namespace yoke::detail {

ProblemKey key_of(const TuningProblem& problem, const DeviceInfo& device) {
    std::string covered = hash(problem.source);
    for (const SearchSpace::Parameter& parameter : problem.space.parameters()) {
        for (const Value& value : parameter.values) covered += encode(Config{{parameter.name, value}});
    }
    // NVIDIA gives its OpenCL platform the name of its CUDA one.
    return {problem.name,         problem.version, encode(problem.key),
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
    try {
        Database{TuningStore{}.path(), Database::Mode::read}.run(
            "SELECT best, device = ?5 AND platform = ?6 AND driver = ?7 FROM problems "
            "WHERE name = ?1 AND version = ?2 AND arguments = ?3 AND digest = ?4 AND best IS NOT NULL "
            "ORDER BY device = ?5 DESC, platform = ?6 DESC, driver = ?7 DESC, tuned_at DESC",
            {key.name, key.version, key.arguments, key.digest, key.device, key.platform, key.driver},
            [&](const Row& row) {
                if (std::optional<Config> config = in_space(problem.space, row.text(0))) {
                    matches.push_back({std::move(*config), row.integer(1) != 0});
                }
            });
    } catch (const Error& error) {
        log(Level::warn, "{}", error.what());
    }
    return matches;
}

}  // namespace yoke::detail
