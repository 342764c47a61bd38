// What the user passes to `compile`, checked and tidied.
#pragma once

#include "backend/source.hpp"

#include <yoke/program.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace yoke::detail {

struct CompileRequest {
    /// Throws InvalidArgument for a bad define, a NUL byte, or a text of more than 64 MiB.
    CompileRequest(std::string_view text, const CompileOptions& options);

    /// Also throws Error, if the file cannot be read.
    static CompileRequest for_file(const std::string& path, CompileOptions options);

    backend::Source source;            ///< With no `include_dirs` yet.
    backend::Headers headers;          ///< In memory: the user's, and those of include/yoke/device.
    std::vector<std::string> folders;  ///< From `include_dirs` and from -I flags, as the user wrote them.
};

/// NVRTC does not skip a byte-order mark.
std::string without_byte_order_mark(std::string text);

}  // namespace yoke::detail
