// `yoke db`
#include "commands.hpp"
#include "files.hpp"
#include "report/report.hpp"

#include <yoke/yoke.hpp>

#include <fmt/core.h>

namespace yoke::tool {

int list_store() {
    const TuningStore store;
    const std::vector<StoredTuning> entries = store.list();
    for (const StoredTuning& entry : entries) {
        fmt::print("{} (version {}) {}\n", entry.name, entry.version, entry.key.to_string());
        fmt::print("    on {}, {}, driver {}\n", entry.device, entry.platform, entry.driver);
        fmt::print("    {}; {} trial(s)\n",
                   entry.best ? entry.best->to_string() + ": " + format_seconds(entry.seconds) : "unfinished",
                   entry.trials);
    }
    fmt::print("{} problem(s) in {}\n", entries.size(), store.path());
    return 0;
}

int export_store(const std::string& path) {
    const std::string text = TuningStore{}.export_text();
    path.empty() ? fmt::print("{}", text) : write_text(path, text);
    return 0;
}

int import_store(const std::string& path) {
    constexpr std::size_t max_bytes = std::size_t{256} << 20U;
    const std::string text = read_text(path, max_bytes);
    try {
        fmt::print("Took {} winner(s) from {}\n", TuningStore{}.import_text(text), path);
    } catch (const InvalidArgument& error) {
        throw InvalidArgument{fmt::format("{}: {}", path, error.what())};
    }
    return 0;
}

int forget_problem(const std::string& name) {
    const std::size_t count = TuningStore{}.forget(name);
    if (count == 0)
        throw InvalidArgument{fmt::format("the store has no problem named '{}'; `yoke db list` shows them", name)};
    fmt::print("Forgot {} problem(s) named {}\n", count, name);
    return 0;
}

}  // namespace yoke::tool
