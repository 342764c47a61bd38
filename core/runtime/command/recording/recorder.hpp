// Where a thread's commands go while it is recording a queue.
#pragma once

#include "runtime/command/recording/saved_command.hpp"
#include "runtime/command/recording/temporaries.hpp"

#include <yoke/recording.hpp>

namespace yoke::detail {

class Recorder {
public:
    Recorder(const RecordingOptions& options, bool guard_mode)
        : options_{options}, temporaries_{commands_, guard_mode} {}

    void add(const Command& command);

    /// Adds the commands of another recording, each a barrier or not as it is there.
    void add(const SavedCommands& commands);

    /// The last call.
    [[nodiscard]] SavedCommands finish();

private:
    void require_room(std::size_t more) const;

    RecordingOptions options_;
    SavedCommands commands_;
    Temporaries temporaries_;
};

}  // namespace yoke::detail
