#include "runtime/program/source.hpp"

#include "base/fail.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "embedded/device_headers.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>

namespace yoke::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_bytes = std::size_t{64} << 20U;

bool is_macro_name(std::string_view name) {
    const std::string_view identifier = name.substr(0, name.find('('));
    const auto is_word_character = [](char c) {
        return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    };
    return !identifier.empty() && !(name[0] >= '0' && name[0] <= '9') &&
           std::ranges::all_of(identifier, is_word_character) && (identifier == name || name.ends_with(')')) &&
           name.find('\n') == std::string_view::npos;
}

std::string define_lines(const Defines& defines) {
    std::string lines;
    for (const auto& [name, value] : defines) {
        if (!is_macro_name(name)) fail("'{}' cannot be the name of a define", name);
        if (value.text().find('\0') != std::string::npos) fail("the define {} holds a NUL byte", name);
        if (trim(value.text()).ends_with('\\')) fail("the define {} ends with a backslash", name);
        lines += fmt::format("#define {} {}\n", name, join(split(value.text(), "\r\n"), " \\\n"));
    }
    return lines;
}

std::string checked_text(std::string_view name, std::string_view text) {
    if (text.size() > max_bytes) fail("{} has {} bytes, which pass the limit of {}", name, text.size(), max_bytes);
    if (text.find('\0') != std::string::npos) fail("{} is not source text: it holds a NUL byte", name);
    // NVRTC does not take a lone carriage return for a line's end.
    return without_byte_order_mark(replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n"));
}

/// The folder that the rest of a string names, with or without quotes, if there is one. It may hold spaces.
std::optional<std::string> existing_folder(std::string_view text) {
    text = trim(text);
    if (text.size() > 2 && text.starts_with('"') && text.ends_with('"')) text = text.substr(1, text.size() - 2);
    std::error_code absent;
    return fs::is_directory(text, absent) ? std::optional{std::string{text}} : std::nullopt;
}

/// One flag to a string, as NVRTC silently drops a second. -I, -D and -U are joined to their values.
std::vector<std::string> separate_flags(const std::vector<std::string>& given) {
    std::vector<std::string> flags;
    const auto last_is = [&](std::string_view flag) { return !flags.empty() && flags.back() == flag; };
    const auto add = [&](const std::string& word) {
        if (last_is("-I") || last_is("-D") || last_is("-U")) {
            flags.back() += word;
        } else {
            flags.push_back(word);
        }
    };
    for (std::string_view text : given) {
        if (text = trim(text); text.starts_with("-I")) {
            add("-I");
            text.remove_prefix(2);
        }
        if (const std::optional<std::string> folder = last_is("-I") ? existing_folder(text) : std::nullopt) {
            add(*folder);
        } else {
            std::ranges::for_each(split(text, " \t\r\n"), add);
        }
    }
    return flags;
}

/// A macro from a flag would also apply to the prelude, and could replace a name there. So a plain -D or -U becomes a
/// line after it. Reserved names and quoted values are for the compiler itself to interpret.
std::optional<std::string> directive_for(std::string_view flag) {
    if (!flag.starts_with("-D") && !flag.starts_with("-U")) return std::nullopt;
    const std::size_t equals = std::min(flag.find('='), flag.size());
    const std::string_view name = flag.substr(2, equals - 2);
    if (!is_macro_name(name) || name.starts_with('_') || flag.find_first_of("\"'\\") != std::string_view::npos)
        return std::nullopt;
    if (flag.starts_with("-U")) return fmt::format("#undef {}\n", name);
    return fmt::format("#define {} {}\n", name, equals == flag.size() ? "1" : flag.substr(equals + 1));
}

}  // namespace

std::string without_byte_order_mark(std::string text) {
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    return text;
}

CompileRequest::CompileRequest(std::string_view text, const CompileOptions& options)
    : source{.language = options.language,
             .name = options.name,
             .defines = define_lines(options.defines),
             .text = checked_text(options.name, text),
             .instantiate = options.instantiate,
             .sub_groups = options.sub_groups},
      folders{options.include_dirs} {
    for (const auto& [name, header] : options.includes) headers.emplace(name, checked_text(name, header));
    for (const auto& [name, header] : embedded::device_headers)
        headers.emplace(fmt::format("yoke/device/{}", name), header);
    std::string directives;
    for (std::string& flag : separate_flags(options.flags)) {
        if (flag.size() > 2 && flag.starts_with("-I")) {
            folders.push_back(flag.substr(2));
        } else if (const auto line = options.language == Language::portable ? directive_for(flag) : std::nullopt) {
            directives += *line;
        } else {
            source.flags.push_back(std::move(flag));
        }
    }
    source.defines.insert(0, directives);
}

CompileRequest CompileRequest::for_file(const std::string& path, CompileOptions options) {
    if (options.name == CompileOptions{}.name) options.name = path;
    options.include_dirs.insert(options.include_dirs.begin(), fs::path{path}.parent_path());
    return {read_file(path, max_bytes), options};
}

}  // namespace yoke::detail
