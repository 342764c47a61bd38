// Telling which candidate took a process down.
//
// A tuning run keeps a small file beside the store, its mark, which names the candidates in hand and is removed at the
// end. A mark that nobody holds a lock on was left by a process that died. Marks are not in the store itself, because
// they must be written at once however busy that is, and from a signal handler.
#pragma once

#include "tuning/encoding.hpp"

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace yoke::detail {

/// What a dead process had in hand.
struct LeftMark {
    std::filesystem::path file;
    int process = 0;
    bool crashed = false;              ///< As opposed to stopped from outside, or for no known reason.
    std::vector<std::string> configs;  ///< Encoded. If there are several, they were being compiled together.

    /// Notes in the file that the process crashed, for the runs that read it later.
    void confirm_crash() const noexcept;
};

/// This run's mark. If it cannot be written, the run goes unmarked.
class Mark {
public:
    Mark(const std::filesystem::path& store, const ProblemKey& key);
    ~Mark();
    Mark(const Mark&) = delete;
    Mark& operator=(const Mark&) = delete;

    /// Notes that these candidates are now in hand, and no others.
    void hold(std::span<const Config> configs) const;

private:
    std::filesystem::path file_;
    int descriptor_ = -1;
};

std::vector<LeftMark> find_left_marks(const std::filesystem::path& store, const ProblemKey& key);

/// Removes those of every problem with this name.
void remove_left_marks(const std::filesystem::path& store, std::string_view name);

}  // namespace yoke::detail
