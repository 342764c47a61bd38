// From what the user passes to `compile`, to what a backend compiles.
#pragma once

#include "backend/source.hpp"

#include <yoke/program.hpp>

#include <string_view>

namespace yoke {
inline namespace v2 {
namespace detail {

struct GatheredSource {
    backend::Source source;
    /// False if the compiler may read a user's file that is not in `source.files`, which rules out caching.
    bool complete = true;
};

/// Reads every header that the text reaches. Throws InvalidArgument past 4096 files or 64 MiB, or for a bad define.
GatheredSource gather_source(std::string_view text, const CompileOptions& options);

}  // namespace detail
}  // namespace v2
}  // namespace yoke
