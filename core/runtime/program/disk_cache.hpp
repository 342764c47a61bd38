// Compiled programs, kept between processes.
#pragma once

#include "backend/program.hpp"

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

namespace yoke::detail {

/// One file for each entry, written by rename, so it needs no locks. A failure of the disk is only ever a miss.
class DiskCache {
public:
    /// Reads YOKE_CACHE_DIR and YOKE_CACHE_MIB. Throws InvalidArgument if the latter is not a number.
    DiskCache();

    [[nodiscard]] bool enabled() const noexcept { return !folder_.empty() && limit_ != 0; }
    [[nodiscard]] std::optional<backend::Binary> find(const std::string& key) const;
    void store(const std::string& key, const backend::Binary& binary) const;

private:
    void evict() const;

    std::filesystem::path folder_;
    std::size_t limit_;
};

}  // namespace yoke::detail
