#pragma once

#include <nlohmann/json.hpp>

#include <cstdio>

namespace yoke::tool {

using Json = nlohmann::ordered_json;

/// A driver's strings need not be UTF-8, so bad bytes are replaced rather than refused.
inline void print_json(const Json& value) {
    std::puts(value.dump(2, ' ', false, Json::error_handler_t::replace).c_str());
}

}  // namespace yoke::tool
