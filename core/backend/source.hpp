// What a backend is given to compile.
#pragma once

#include <yoke/program.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace yoke::backend {

/// An `#include`, which core has rewritten with angle brackets and, if it found the header, with that file's `name`.
struct Include {
    std::size_t begin = 0;              ///< Where the directive starts in the text.
    std::size_t end = 0;                ///< Where it has ended.
    std::size_t line = 0;               ///< From 1.
    std::string spelling{};             ///< The header's name as the user wrote it.
    std::optional<std::size_t> file{};  ///< An index into `Source::files`.
};

struct SourceFile {
    std::string name{};
    std::string text{};
    std::vector<Include> includes{};  ///< In order of line.
};

/// Core has read every header already, so the compiler sees exactly the text that the cache key covers.
struct Source {
    Language language = Language::portable;
    std::string defines{};            ///< `#define` lines, to go between the prelude and the first file.
    std::vector<SourceFile> files{};  ///< The user's source first.
    std::vector<std::string> flags{};
    std::vector<std::string> instantiate{};
    std::vector<std::string> include_dirs{};  ///< Empty unless a macro names a header, which core cannot follow.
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
