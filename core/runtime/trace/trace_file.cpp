#include "runtime/trace/trace_file.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "runtime/device/process.hpp"

#include <nlohmann/json.hpp>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>

namespace yoke::detail {
namespace {

constexpr std::string_view closing = "\n]}\n";
constexpr std::size_t most_unwritten = std::size_t{64} << 10U;
constexpr std::chrono::milliseconds longest_unwritten{100};

/// Invalid UTF-8 becomes U+FFFD.
std::string to_json(const nlohmann::json& value) {
    return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string microseconds(std::chrono::nanoseconds time) {
    return fmt::format("{}.{:03}", time.count() / 1000, time.count() % 1000);
}

std::string expand(const std::string& pattern, int process) {
    for (const std::string_view word : {"0", "1", "on", "off"}) {
        if (to_lower(pattern) == word)
            fail("YOKE_TRACE is '{}', but it takes a file's name, such as trace.json", pattern);
    }
    std::string path;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
        if (pattern[i] != '%') {
            path += pattern[i];
            continue;
        }
        const char code = pattern[++i];
        if (code != 'p' && code != '%') fail("YOKE_TRACE is '{}', but only p or % may follow a %", pattern);
        path += code == 'p' ? std::to_string(process) : "%";
    }
    return path;
}

[[noreturn]] void fail_to_write(const std::string& path, int error) {
    fail<Error>("cannot write the trace '{}' that YOKE_TRACE names: {}", path, std::strerror(error));
}

/// Opens and empties the file, and locks it for the life of the process. Returns -1 if another process has it.
int claim(const std::string& path) {
    // Opening a pipe that has no reader would block.
    const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666);
    if (descriptor < 0) fail_to_write(path, errno);
    const bool taken = flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (!taken && ftruncate(descriptor, 0) == 0) return descriptor;
    const int error = errno;
    close(descriptor);
    if (taken) return -1;
    if (error == EINVAL) fail("YOKE_TRACE names '{}', which is not a regular file", path);
    fail_to_write(path, error);
}

bool write_at(int descriptor, std::string_view text, std::size_t offset) noexcept {
    for (std::size_t done = 0; done < text.size();) {
        const ssize_t count =
            pwrite(descriptor, text.data() + done, text.size() - done, static_cast<off_t>(offset + done));
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) done += static_cast<std::size_t>(count);
    }
    return true;
}

bool forked() noexcept {
    return process_stage.load(std::memory_order_relaxed) == ProcessStage::forked;
}

}  // namespace

TraceFile* TraceFile::instance() {
    // Never destroyed, as statics may still run work.
    static TraceFile* const file = [] {
        const std::string pattern = environment("YOKE_TRACE");
        return pattern.empty() ? nullptr : new TraceFile{pattern};
    }();
    return file;
}

TraceFile::TraceFile(const std::string& pattern) : process_{getpid()}, path_{expand(pattern, process_)} {
    while ((descriptor_ = claim(path_)) < 0) {
        std::filesystem::path own{path_};
        path_ = own.replace_extension(fmt::format(".{}{}", process_, own.extension().string()));
    }
    unwritten_ = fmt::format(
        R"({{"displayTimeUnit":"ns","traceEvents":[{}{{"ph":"M","pid":{},"name":"process_name","args":{{"name":{}}}}})",
        '\n', process_, to_json(program_invocation_short_name));
    if (write_unwritten()) return;
    const int error = errno;
    close(descriptor_);
    fail_to_write(path_, error);
}

void TraceFile::name_track(int track, std::string_view name) {
    append(fmt::format(R"({{"ph":"M","pid":{},"tid":{},"name":"thread_name","args":{{"name":{}}}}})", process_, track,
                       to_json(name)));
}

void TraceFile::add(int track, const Activity& activity, TraceClock::time_point start, TraceClock::time_point end) {
    nlohmann::json facts = nlohmann::json::object();
    for (const Activity::Fact& fact : activity.facts)
        std::visit([&](const auto& value) { facts[std::string{fact.first}] = value; }, fact.second);
    append(fmt::format(R"({{"ph":"X","pid":{},"tid":{},"ts":{},"dur":{},"cat":"{}","name":{},"args":{}}})", process_,
                       track, microseconds(start.time_since_epoch()), microseconds(end - start), activity.category,
                       to_json(activity.name), to_json(facts)));
}

void TraceFile::append(std::string_view event) {
    if (forked()) return;
    const std::scoped_lock lock{mutex_};
    if (broken_) return;
    unwritten_.append(",\n").append(event);
    if (unwritten_.size() >= most_unwritten || TraceClock::now() - flushed_at_ >= longest_unwritten) flush_locked();
}

void TraceFile::flush() noexcept {
    if (forked()) return;
    const std::scoped_lock lock{mutex_};
    flush_locked();
}

void TraceFile::flush_locked() noexcept {
    if (unwritten_.empty() || write_unwritten()) return;
    const int error = errno;
    broken_ = true;
    const bool mended = ftruncate(descriptor_, static_cast<off_t>(written_ + closing.size())) == 0 &&
                        write_at(descriptor_, closing, written_);
    // The log is silent by default, and whoever asked for a trace must hear of this.
    std::fprintf(stderr, "yoke: the trace '%s' %s: %s\n", path_.c_str(), mended ? "ends early" : "is damaged",
                 std::strerror(error));
}

bool TraceFile::write_unwritten() noexcept {
    const std::size_t size = unwritten_.size();
    const bool written = write_at(descriptor_, unwritten_.append(closing), written_);
    if (written) written_ += size;
    unwritten_.clear();
    flushed_at_ = TraceClock::now();
    return written;
}

}  // namespace yoke::detail
