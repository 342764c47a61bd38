// Sending Yoke's messages to a program's own log.
#pragma once

#include <yoke/api.hpp>

#include <cstdint>
#include <string_view>

namespace yoke {
inline namespace v2 {

enum class LogLevel : std::uint8_t { trace, debug, info, warn, error };

/// Any thread may call it, at any time and with Yoke's locks held, so it must not use Yoke or wait for a thread that
/// does.
using LogHandler = void (*)(LogLevel level, std::string_view message);

/// Sends each message from the level `debug` up to `handler`, or with null to none. Standard error then gets only what
/// YOKE_LOG asks for.
YOKE_API void set_log_handler(LogHandler handler) noexcept;

}  // namespace v2
}  // namespace yoke
