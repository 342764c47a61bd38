#include "tuning/marks.hpp"

#include "base/file.hpp"
#include "base/hash.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "tuning/crash_watch.hpp"

#include <yoke/error.hpp>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <random>

namespace yoke::detail {
namespace {

namespace fs = std::filesystem;

// A mark's first line is one character, which a crash overwrites. The process's ID follows, then a line a candidate.
constexpr char not_crashed = '-';
constexpr std::size_t max_mark_bytes = std::size_t{64} << 20U;

std::string prefix_of(const fs::path& store, std::string_view name) {
    return fmt::format("{}-running-{:.12}-", store.filename().string(), hash(name));
}

std::string prefix_of(const fs::path& store, const ProblemKey& key) {
    const std::string rest =
        join({std::to_string(key.version), key.arguments, key.digest, key.device, key.platform, key.driver}, "\n");
    return fmt::format("{}{:.12}-", prefix_of(store, key.name), hash(rest));
}

bool is_abandoned(const fs::path& file) {
    const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return false;
    const bool unlocked = flock(descriptor, LOCK_SH | LOCK_NB) == 0;
    close(descriptor);
    return unlocked;
}

std::vector<fs::path> abandoned_files(const fs::path& store, const std::string& prefix) {
    std::vector<fs::path> files;
    std::error_code error;
    for (fs::directory_iterator entry{fs::absolute(store, error).parent_path(), error};
         !error && entry != fs::directory_iterator{}; entry.increment(error)) {
        if (entry->path().filename().string().starts_with(prefix) && is_abandoned(*entry)) files.push_back(*entry);
    }
    return files;
}

}  // namespace

void LeftMark::confirm_crash() const noexcept {
    const int descriptor = open(file.c_str(), O_WRONLY | O_CLOEXEC);
    if (descriptor < 0) return;
    note_crash(descriptor);
    close(descriptor);
}

Mark::Mark(const fs::path& store, const ProblemKey& key) {
    if (store.empty()) return;
    std::error_code ignored;
    std::random_device random;
    file_ = fs::absolute(store, ignored).parent_path() / fmt::format("{}{:08x}", prefix_of(store, key), random());
    fs::create_directories(file_.parent_path(), ignored);
    descriptor_ = open(file_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ < 0) return;
    flock(descriptor_, LOCK_EX);
    watch_for_crash(descriptor_);
}

Mark::~Mark() {
    if (descriptor_ < 0) return;
    stop_watching_for_crash(descriptor_);
    unlink(file_.c_str());
    close(descriptor_);
}

void Mark::hold(std::span<const Config> configs) const {
    if (descriptor_ < 0) return;
    std::string text = fmt::format("{}\n{}\n", not_crashed, getpid());
    for (const Config& config : configs) text += encode(config) + '\n';
    if (pwrite(descriptor_, text.data(), text.size(), 0) != std::ssize(text) ||
        ftruncate(descriptor_, std::ssize(text)) != 0) {
        log(Level::warn, "cannot write {}", file_.string());
    }
}

std::vector<LeftMark> find_left_marks(const fs::path& store, const ProblemKey& key) {
    std::vector<LeftMark> marks;
    for (const fs::path& file : abandoned_files(store, prefix_of(store, key))) {
        try {
            const std::vector<std::string> lines = split(read_file(file, max_mark_bytes), "\n");
            if (lines.size() < 2) continue;
            marks.push_back({file,
                             parse_number<int>(lines[1]).value_or(0),
                             lines[0].front() != not_crashed,
                             {lines.begin() + 2, lines.end()}});
        } catch (const Error& error) {
            log(Level::debug, "another run has removed a mark: {}", error.what());
        }
    }
    return marks;
}

void remove_left_marks(const fs::path& store, std::string_view name) {
    for (const fs::path& file : abandoned_files(store, prefix_of(store, name))) unlink(file.c_str());
}

}  // namespace yoke::detail
