// What YOKE_TUNE asks for.
#pragma once

#include "base/fail.hpp"
#include "base/text.hpp"

#include <cstdint>

namespace yoke::detail {

enum class TuneMode : std::uint8_t { on_miss, never, afresh };

/// Throws InvalidArgument for any other word.
inline TuneMode tune_mode() {
    const std::string mode = to_lower(environment("YOKE_TUNE"));
    if (mode.empty() || mode == "on-miss") return TuneMode::on_miss;
    if (mode != "never" && mode != "afresh") fail("YOKE_TUNE is '{}', not on-miss, never or afresh", mode);
    return mode == "never" ? TuneMode::never : TuneMode::afresh;
}

}  // namespace yoke::detail
