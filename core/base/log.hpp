// Messages on standard error, silent unless YOKE_LOG names a level.
#pragma once

#include <yoke/api.hpp>

#include <fmt/core.h>

#include <cstdint>
#include <string_view>
#include <utility>

namespace yoke::detail {

enum class Level : std::uint8_t { trace, debug, info, warn, error };

bool log_enabled(Level level) noexcept;
void log_formatted(Level level, fmt::string_view format, fmt::format_args values) noexcept;

/// For what the user must hear of although nothing failed. It is shown once, unless YOKE_LOG is set to `off`.
void notify(std::string_view message);

template <typename... Values>
void log(Level level, fmt::format_string<const Values&...> format, const Values&... values) noexcept {
    if (log_enabled(level)) log_formatted(level, format, fmt::make_format_args(values...));
}

}  // namespace yoke::detail
