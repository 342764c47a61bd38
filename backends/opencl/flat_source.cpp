#include "opencl/flat_source.hpp"

#include "backend/fail.hpp"

#include <algorithm>
#include <charconv>

namespace yoke::opencl {
namespace {

constexpr std::size_t max_depth = 200;
constexpr std::size_t max_bytes = std::size_t{64} << 20U;

/// Blanks out `#pragma once`, which means nothing in a flat text, and says whether there was one.
bool remove_pragma_once(std::string& text) {
    constexpr std::string_view pragma = "#pragma once";
    for (std::size_t at = text.find(pragma); at != std::string::npos; at = text.find(pragma, at + 1)) {
        const std::size_t before = at == 0 ? std::string::npos : text.find_last_not_of(" \t", at - 1);
        if (before != std::string::npos && text[before] != '\n') continue;
        text.replace(at, pragma.size(), pragma.size(), ' ');
        return true;
    }
    return false;
}

bool ends_branch(std::string_view line) {
    const std::size_t word = line.find_first_not_of(" \t#");
    if (word == std::string_view::npos || line.find('#') > word || line.find('\\') != std::string_view::npos)
        return false;
    return line.substr(word).starts_with("el") || line.substr(word).starts_with("endif");
}

}  // namespace

FlatSource::FlatSource(std::string_view prelude, const backend::Source& source) {
    continue_at("yoke prelude", 1);
    append(prelude);
    continue_at("defines", 1);
    append(source.defines);
    append_file(source, 0);
}

void FlatSource::append(std::string_view text) {
    text_ += text;
    next_line_ += static_cast<std::size_t>(std::ranges::count(text, '\n'));
}

void FlatSource::continue_at(const std::string& name, std::size_t line) {
    append("\n" + backend::line_directive(line, name));
    origins_[next_line_] = {name, line};
}

/// A header in a branch that is skipped takes its `#line` with it, so each branch's end restates the place.
void FlatSource::append_lines(std::string_view text, const std::string& name, std::size_t line) {
    for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
        append(text.substr(0, end));
        ++line;
        ends_branch(text.substr(0, end)) ? continue_at(name, line) : append("\n");
        text.remove_prefix(end + 1);
    }
    append(text);
}

void FlatSource::append_file(const backend::Source& source, std::size_t index) {
    const backend::SourceFile& file = source.files[index];
    // Headers that include each other must have guards, which would make the inner copy empty.
    if (std::ranges::count(open_files_, index) != 0) return;
    if (open_files_.size() == max_depth || text_.size() > max_bytes) {
        fail("at {}, headers pass the limit of {} levels and {} bytes", file.name, max_depth, max_bytes);
    }
    open_files_.push_back(index);
    std::string text = file.text;
    const bool once = remove_pragma_once(text);
    if (once) append(fmt::format("\n#ifndef YOKE_ONCE_{0}\n#define YOKE_ONCE_{0}", index));
    continue_at(file.name, 1);

    std::size_t copied = 0;
    std::size_t line = 1;
    for (const backend::Include& include : file.includes) {
        append_lines(std::string_view{text}.substr(copied, include.begin - copied), file.name, line);
        line = include.line;
        copied = include.end;
        if (include.file) {
            append_file(source, *include.file);
            continue_at(file.name, include.line);
        } else {
            // The driver would look in the working directory. An #error is as harmless in a branch that is skipped.
            append(fmt::format("#error \"cannot find the header {}\"", include.spelling));
        }
    }
    append_lines(std::string_view{text}.substr(copied), file.name, line);
    append(once ? "\n#endif\n" : "\n");
    open_files_.pop_back();
}

std::string FlatSource::translate(std::string_view log) const {
    constexpr std::string_view marker = "<kernel>:";
    std::string translated;
    for (std::size_t at = log.find(marker); at != std::string_view::npos; at = log.find(marker)) {
        translated += log.substr(0, at);
        log.remove_prefix(at + marker.size());
        std::size_t line = 0;
        const char* end = std::from_chars(log.data(), log.data() + log.size(), line).ptr;
        const auto after = origins_.upper_bound(line);
        if (after == origins_.begin()) {
            translated += marker;
            continue;
        }
        const auto& [first_line, origin] = *std::prev(after);
        translated += fmt::format("{}:{}", origin.name, origin.line + line - first_line);
        log.remove_prefix(static_cast<std::size_t>(end - log.data()));
    }
    return translated.append(log);
}

}  // namespace yoke::opencl
