// Which headers a compile might read, so that the cache's key can cover them.
//
// This is no preprocessor. It takes whatever looks like an `#include` for one, even in a comment or a dead branch, and
// looks for it in every place, so it finds too much rather than too little. Where even that may miss a file, it says
// so.
#pragma once

#include "runtime/program/source.hpp"

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace yoke::detail {

struct HeaderScan {
    struct File {
        std::filesystem::path path;  ///< Absolute, with its links unresolved.
        std::string text;
    };

    explicit HeaderScan(const CompileRequest& request);

    /// Whether the compiler may read any header at all.
    [[nodiscard]] bool finds_any() const noexcept { return !sure || !names.empty(); }

    /// A hash that changes with any header that was found, and with the place where it was found.
    std::string digest;

    std::string all_text;         ///< Of the source, its defines and those headers.
    std::set<std::string> names;  ///< As the directives spell them.
    std::vector<File> on_disk;
    bool sure = true;                 ///< False if the compiler may read a file that the digest does not cover.
    bool macro_names_header = false;  ///< As in `#include HEADER`.
    bool flag_names_file = false;     ///< As `--pre-include=a.h` does.
};

}  // namespace yoke::detail
