// What a backend is given to compile.
#pragma once

#include <yoke/program.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace yoke::backend {

/// Their texts, by name.
using Headers = std::map<std::string, std::string>;

/// Every header is a file by now, which the compiler finds and reads by itself.
struct Source {
    Language language = Language::portable;
    std::string name{};     ///< For the compiler's messages.
    std::string defines{};  ///< `#define` lines, to go between the prelude and the text.
    std::string text{};
    std::vector<std::string> flags{};
    std::vector<std::string> instantiate{};
    std::vector<std::string> include_dirs{};  ///< In the order of search. They are absolute, and hold no spaces.
    bool sub_groups = false;
    bool cacheable = true;  ///< If false, the compiler must not answer from a cache of its own.

    /// Asks a context that `starts_kernels_early` for a portable kernel's early form, and no other kernel. That form
    /// lets the next kernel start, and waits for the last one's results before it does anything else. If it would not
    /// be safe, the program has no kernel.
    std::string early_form_of{};
    std::int64_t early_group_size = 0;  ///< That kernel's `required_group_size`.
};

/// The directive after which the compiler reports the next line as `line` of the file `name`.
inline std::string line_directive(std::size_t line, const std::string& name) {
    std::string directive = "#line " + std::to_string(line) + " \"";
    for (const char c : name) {
        if (c == '"' || c == '\\') directive += '\\';
        directive += c == '\n' || c == '\r' ? ' ' : c;
    }
    return directive + "\"\n";
}

}  // namespace yoke::backend
