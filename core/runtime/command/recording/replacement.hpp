// Moving a recording's commands to other arrays.
#pragma once

#include "runtime/command/recording/saved_command.hpp"

#include <yoke/recording.hpp>

namespace yoke::detail {

/// A replacement whose two arrays are known to be alike.
struct Redirection {
    Buffer from;
    Stretch stretch;  ///< Of `from`. Nothing but the recorded array and its padding lies there.
    Buffer to;
    std::int64_t shift;  ///< From the start of that stretch to the start of the same one in `to`.
    std::size_t number;  ///< In the user's list, from 1.
};

/// Leaves out the empty ones. Throws InvalidArgument, with the reason, for one whose arrays are not alike.
std::vector<Redirection> checked_redirections(std::span<const Recording::Replacement> replacements,
                                              const ContextState& context);

/// The commands, on the other arrays. No two conflict that did not before, so their ordering still holds. Throws
/// InvalidArgument if they would, or if a command cannot follow.
SavedCommands redirected(const SavedCommands& commands, std::span<const Redirection> redirections);

}  // namespace yoke::detail
