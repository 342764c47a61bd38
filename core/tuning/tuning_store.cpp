#include <yoke/tuning_store.hpp>

#include "base/file.hpp"
#include "base/text.hpp"
#include "tuning/marks.hpp"
#include "tuning/winners.hpp"

namespace yoke {
inline namespace v2 {

using namespace detail;

TuningStore::TuningStore() : path_{environment("YOKE_TUNE_DB")} {
    const std::filesystem::path folder = xdg_folder("XDG_DATA_HOME", ".local/share");
    if (path_.empty() && !folder.empty()) path_ = folder / "tuning.db";
}

std::vector<StoredTuning> TuningStore::list() const {
    std::vector<StoredTuning> entries;
    Database{path_, Database::Mode::read}.run(
        "SELECT name, version, arguments, device, platform, driver, best, seconds, "
        "(SELECT count(status) FROM trials WHERE problem = id) FROM problems ORDER BY name, arguments, device, id",
        {}, [&](const Row& row) {
            entries.push_back({row.text(0), static_cast<int>(row.integer(1)), decode_config(row.text(2)), row.text(3),
                               row.text(4), row.text(5),
                               row.is_null(6) ? std::nullopt : std::optional{decode_config(row.text(6))}, row.real(7),
                               static_cast<std::size_t>(row.integer(8))});
        });
    return entries;
}

std::string TuningStore::export_text() const {
    std::vector<Winner> winners;
    Database{path_, Database::Mode::read}.run(
        "SELECT name, version, arguments, digest, device, platform, driver, best, seconds, tuned_at FROM problems "
        "WHERE best IS NOT NULL ORDER BY 1, 2, 3, 4, 5, 6, 7",
        {}, [&](const Row& row) {
            winners.push_back(
                {{row.text(0), row.integer(1), row.text(2), row.text(3), row.text(4), row.text(5), row.text(6)},
                 row.text(7),
                 row.real(8),
                 row.real(9)});
        });
    return encode_export(winners);
}

std::size_t TuningStore::import_text(std::string_view text) const {
    const std::vector<Winner> winners = decode_export(text);
    std::size_t taken = 0;
    Database store{path_, Database::Mode::write};
    store.transaction([&] {
        for (const Winner& winner : winners) taken += store_winner(store, winner, false) ? 1U : 0U;
    });
    return taken;
}

std::size_t TuningStore::forget(std::string_view name) const {
    remove_left_marks(path_, name);
    return static_cast<std::size_t>(
        Database{path_, Database::Mode::write}.run("DELETE FROM problems WHERE name = ?1", {std::string{name}}));
}

}  // namespace v2
}  // namespace yoke
