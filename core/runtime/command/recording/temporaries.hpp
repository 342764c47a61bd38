// Lets a recording's temporaries share memory.
//
// A *temporary* is a buffer that only the recording has used, that it writes before it reads, that no barrier is given,
// and whose last other handle has gone. That is known only afterwards. So its commands are then moved to the buffer of
// an earlier temporary, and its own goes back to the pool, where the next one finds it.
#pragma once

#include "runtime/command/recording/saved_command.hpp"

#include <deque>
#include <map>
#include <unordered_map>
#include <vector>

namespace yoke::detail {

class Temporaries {
public:
    /// In guard mode a buffer has its zones at its very ends, so only those of one size can share.
    Temporaries(SavedCommands& commands, bool guard_mode) : commands_{commands}, guard_mode_{guard_mode} {}

    /// Call it after each command is added.
    void note_last_command();

    /// Moves those that have died. Call it after the last command.
    void sweep() { sweep_newest(candidates_.size()); }

private:
    struct Use {
        std::size_t command;
        std::size_t number;  ///< Among that command's.
    };
    using Uses = std::vector<Use>;

    struct Known {
        std::uintptr_t space;  ///< In the ordering. It is no address, as the pool hands those out again.
        Uses uses{};
        Stretch written{};         ///< With no gap between one command's bytes and another's.
        bool keeps_state = false;  ///< Whether a replay may read what the one before it left.
    };

    static void note_use(Known& known, const SavedCommand& command, std::size_t number);
    void sweep_newest(std::size_t count);
    [[nodiscard]] const Buffer& buffer_of(const Uses& uses) const;
    void retire(Uses uses);
    [[nodiscard]] std::deque<Uses>::iterator find_host(std::deque<Uses>& hosts, const Uses& guest) const;

    SavedCommands& commands_;
    bool guard_mode_;
    Ordering ordering_;
    std::unordered_map<const Resource*, Known> known_;
    std::uintptr_t spaces_ = 0;
    std::vector<const Resource*> candidates_;  // Those that may yet turn out to be temporaries.
    std::size_t commands_at_sweep_ = 0;
    std::map<std::size_t, std::deque<Uses>> hosts_;  // The uses by each one's latest temporary, by size, oldest first.
};

}  // namespace yoke::detail
