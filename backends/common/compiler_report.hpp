// Reading figures out of what a compiler prints.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace yoke::compiler_report {

/// The text from the end of each `heading` to the start of the next.
std::vector<std::string_view> sections(std::string_view text, std::string_view heading);

/// The word after the first `label`, without quotes. Empty if there is no such label.
std::string_view word_after(std::string_view text, std::string_view label);

std::optional<std::int64_t> number_after(std::string_view text, std::string_view label);

/// `label` starts with the space that follows the number.
std::optional<std::int64_t> number_before(std::string_view text, std::string_view label);

}  // namespace yoke::compiler_report
