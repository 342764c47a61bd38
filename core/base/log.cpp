#include "base/log.hpp"

#include "base/text.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <atomic>
#include <cstdio>
#include <memory>
#include <mutex>
#include <set>
#include <string>

namespace yoke::detail {
namespace {

static_assert(static_cast<int>(Level::trace) == spdlog::level::trace &&
              static_cast<int>(Level::error) == spdlog::level::err);

spdlog::logger* make_logger() {
    auto* logger = new spdlog::logger{"yoke", std::make_shared<spdlog::sinks::stderr_sink_mt>()};
    logger->set_pattern("[%H:%M:%S.%e] [yoke] [%l] %v");
    const std::string name = to_lower(environment("YOKE_LOG"));
    logger->set_level(spdlog::level::from_str(name));
    if (logger->level() == spdlog::level::off && !name.empty() && name != "off") {
        logger->set_level(spdlog::level::warn);
        logger->warn("YOKE_LOG is '{}', not one of trace, debug, info, warn, error and off; using warn", name);
    }
    return logger;
}

/// Never destroyed, as handles may log during static destruction, and kept out of the application's registry.
spdlog::logger& logger() {
    static spdlog::logger* const instance = make_logger();
    return *instance;
}

std::atomic<LogHandler> log_handler = nullptr;

LogHandler handler_for(Level level) noexcept {
    return level >= Level::debug ? log_handler.load() : nullptr;
}

}  // namespace

bool log_enabled(Level level) noexcept {
    return handler_for(level) != nullptr || logger().should_log(static_cast<spdlog::level::level_enum>(level));
}

void notify(std::string_view message) {
    static std::mutex mutex;
    static auto* const given = new std::set<std::string>;
    if (const std::scoped_lock lock{mutex}; !given->emplace(message).second) return;
    if (log_enabled(Level::warn)) return log(Level::warn, "{}", message);
    if (to_lower(environment("YOKE_LOG")) != "off")
        std::fprintf(stderr, "yoke: %.*s\n", static_cast<int>(message.size()), message.data());
}

void log_formatted(Level level, fmt::string_view format, fmt::format_args values) noexcept {
    try {
        const std::string message = fmt::vformat(format, values);
        logger().log(static_cast<spdlog::level::level_enum>(level), message);
        if (const LogHandler handler = handler_for(level)) handler(level, message);
    } catch (const std::exception&) {
        // Losing a message is better than failing the call that wrote it.
    }
}

}  // namespace yoke::detail

void yoke::set_log_handler(LogHandler handler) noexcept {
    detail::log_handler = handler;
}
