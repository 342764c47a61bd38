// Giving the names VIEW, AT and EXTENT to a source that uses them, and to no source that has its own.
#pragma once

#include "runtime/program/header_scan.hpp"

#include <yoke/error.hpp>

#include <optional>

namespace yoke::detail {

/// The request with those names declared. Empty unless it is portable, and mentions a VIEW that it does not define.
std::optional<CompileRequest> with_view_names(const CompileRequest& request, const HeaderScan& scan, bool guard_mode);

/// Calls `compile` with that request if there is one. If that fails, the names may be the source's own functions or
/// variables, so it gets a second chance as it is.
template <typename Compile>
auto compile_with_or_without(const std::optional<CompileRequest>& with_views, const CompileRequest& plain,
                             const Compile& compile) {
    if (!with_views) return compile(plain);
    try {
        return compile(*with_views);
    } catch (const CompileError& first) {
        try {
            return compile(plain);
        } catch (const CompileError&) {
            throw first;
        }
    }
}

}  // namespace yoke::detail
