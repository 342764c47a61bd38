// The file in which tuning keeps its trials and winners.
#pragma once

#include <yoke/api.hpp>
#include <yoke/config.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace yoke {
inline namespace v2 {

/// One problem on one device.
struct StoredTuning {
    std::string name{};
    int version = 1;
    Config key{};
    std::string device{};
    std::string platform{};  ///< With its backend: "cuda: NVIDIA CUDA".
    std::string driver{};
    std::optional<Config> best{};  ///< Empty while the tuning is unfinished.
    double seconds = 0;
    std::size_t trials = 0;
};

/// Many processes can share a store. Unlike `autotune`, these calls throw Error if it is locked, damaged or read-only.
class YOKE_API TuningStore {
public:
    /// The store that `autotune` uses: YOKE_TUNE_DB, else yoke/tuning.db in the XDG data folder.
    TuningStore();
    explicit TuningStore(std::string path) : path_{std::move(path)} {}

    [[nodiscard]] const std::string& path() const noexcept { return path_; }

    [[nodiscard]] std::vector<StoredTuning> list() const;

    /// The winners, a line each. Two exports that are joined end to end are an export.
    [[nodiscard]] std::string export_text() const;

    /// Merges an export; of two winners for one problem and device, the later stays. Returns how many it took.
    /// Throws InvalidArgument, naming the line, and then takes none.
    std::size_t import_text(std::string_view text) const;

    /// Removes the winners and trials of the problems of this name, on every device. Returns how many there were.
    std::size_t forget(std::string_view name) const;

private:
    std::string path_;
};

}  // namespace v2
}  // namespace yoke
