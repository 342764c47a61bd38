// Leaving word of a crash, which afterwards looks just like Ctrl-C or a kill.
#pragma once

#include <yoke/api.hpp>

namespace yoke::detail {

/// Overwrites the first byte of a file with '!'. It is safe in a signal handler.
void note_crash(int descriptor) noexcept;

/// From now on a fault or an abort calls `note_crash`, and then goes to whichever handler would have had it.
/// While several files are watched none is written, as any of their candidates could be to blame.
void watch_for_crash(int descriptor);

/// After the last file, the signals' handlers are as they were.
void stop_watching_for_crash(int descriptor) noexcept;

}  // namespace yoke::detail
