// Messages on standard error, silent unless YOKE_LOG names a level, and for the program's handler.
#pragma once

#include <yoke/log.hpp>

#include <fmt/core.h>

#include <string_view>
#include <utility>

namespace yoke::detail {

using Level = LogLevel;

bool log_enabled(Level level) noexcept;
void log_formatted(Level level, fmt::string_view format, fmt::format_args values) noexcept;

/// For what the user must hear of although nothing failed. It is shown once, unless YOKE_LOG is set to `off`.
void notify(std::string_view message);

template <typename... Values>
void log(Level level, fmt::format_string<const Values&...> format, const Values&... values) noexcept {
    if (log_enabled(level)) log_formatted(level, format, fmt::make_format_args(values...));
}

}  // namespace yoke::detail
