// The one way in which users' text gets into a page.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace yoke::tool {

/// Any bytes as UTF-8 that is plain text in an element or a quoted attribute. What lies past `max_bytes` gives way
/// to an ellipsis.
std::string escape_html(std::string_view text, std::size_t max_bytes = 200);

}  // namespace yoke::tool
