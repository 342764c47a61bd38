#include "runtime/program/disk_cache.hpp"

#include "base/fail.hpp"
#include "base/file.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "runtime/program/cache_entry.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <vector>

namespace yoke::detail {
namespace {

namespace fs = std::filesystem;

constexpr const char* extension = ".yoke-program";

fs::path configured_folder() {
    const std::string folder = environment("YOKE_CACHE_DIR");
    return folder.empty() ? xdg_folder("XDG_CACHE_HOME", ".cache") : fs::path{folder};
}

std::size_t configured_limit() {
    const std::string text = environment("YOKE_CACHE_MIB");
    const std::optional<double> mib = text.empty() ? 1024 : parse_number<double>(text);
    if (!mib || !(*mib >= 0 && *mib < 1e12)) fail("YOKE_CACHE_MIB is '{}', not a size in MiB", text);
    return static_cast<std::size_t>(*mib * (1U << 20U));
}

}  // namespace

DiskCache::DiskCache() : folder_{configured_folder()}, limit_{configured_limit()} {}

std::optional<backend::Binary> DiskCache::find(const std::string& key) const {
    const fs::path path = folder_ / (key + extension);
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored)) return std::nullopt;
    try {
        std::optional<backend::Binary> binary = decode_entry(key, read_file(path, limit_));
        if (!binary) log(Level::warn, "the cache entry {} is damaged", path.string());
        // Eviction goes by this time, so it takes the least recently used.
        fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
        return binary;
    } catch (const Error& error) {
        log(Level::warn, "{}", error.what());
        return std::nullopt;
    }
}

void DiskCache::store(const std::string& key, const backend::Binary& binary) const {
    // Listing a large cache takes as long as a compile, so do it on the first store, and then now and again.
    static std::atomic<std::size_t> stored_since_eviction = SIZE_MAX / 2;
    try {
        const std::string entry = encode_entry(key, binary);
        fs::create_directories(folder_);
        replace_file(folder_ / (key + extension), {entry});
        if ((stored_since_eviction += entry.size()) > limit_ / 16) {
            stored_since_eviction = 0;
            evict();
        }
    } catch (const std::runtime_error& error) {
        log(Level::warn, "a program is not cached: {}", error.what());
    }
}

void DiskCache::evict() const {
    struct Entry {
        fs::file_time_type used;
        std::uintmax_t size;
        fs::path path;
    };
    std::vector<Entry> entries;
    std::uintmax_t total = 0;
    for (const fs::directory_entry& file : fs::directory_iterator{folder_}) {
        // Another process may remove a file at any moment, and the folder may hold files that are not ours.
        std::error_code gone;
        Entry entry{file.last_write_time(gone), file.file_size(gone), file.path()};
        if (gone) continue;
        if (entry.path.extension() == extension) {
            total += entry.size;
            entries.push_back(std::move(entry));
        } else if (is_temporary_file(entry.path) &&
                   fs::file_time_type::clock::now() - entry.used > std::chrono::hours{1}) {
            fs::remove(entry.path, gone);
        }
    }
    std::ranges::sort(entries, {}, &Entry::used);
    for (const Entry& entry : entries) {
        if (total <= limit_ - limit_ / 16) break;
        std::error_code gone;
        fs::remove(entry.path, gone);
        total -= entry.size;
    }
}

}  // namespace yoke::detail
