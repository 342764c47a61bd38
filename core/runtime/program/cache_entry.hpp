// The key and the contents of an entry in the compile cache.
#pragma once

#include "backend/program.hpp"
#include "backend/source.hpp"

#include <yoke/device.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace yoke::detail {

/// A hash of all that decides the binary.
std::string cache_key(const backend::Source& source, std::string_view headers, const DeviceInfo& device,
                      std::string_view compiler);

std::string encode_entry(std::string_view key, const backend::Binary& binary);

/// Empty unless the bytes are exactly what `encode_entry` gave for this key: a damaged binary crashes drivers.
std::optional<backend::Binary> decode_entry(std::string_view key, std::string_view bytes);

}  // namespace yoke::detail
