// The headers of include/yoke/device, which every compile can include with no folder.
#pragma once

#include <optional>
#include <string_view>

namespace yoke {
inline namespace v2 {
namespace detail {

/// The text of a header such as "yoke/device/complex.h".
std::optional<std::string_view> device_header(std::string_view name);

}  // namespace detail
}  // namespace v2
}  // namespace yoke
