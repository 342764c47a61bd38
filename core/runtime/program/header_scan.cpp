#include "runtime/program/header_scan.hpp"

#include "base/file.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"

#include <yoke/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <initializer_list>
#include <utility>

namespace yoke::detail {
namespace {

namespace fs = std::filesystem;

// Past these the scan gives up, and the source goes uncached.
constexpr std::size_t max_files = 4096;
constexpr std::size_t max_header_bytes = std::size_t{64} << 20U;

constexpr std::size_t none = std::string_view::npos;

bool has_any(std::string_view text, std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return text.find(part) != none; });
}

/// A backslash at the end of a line joins it to the next, even within a word.
std::string with_lines_joined(std::string_view text) {
    std::string joined;
    for (std::size_t at = text.find('\\'); at != none; at = text.find('\\')) {
        const std::size_t next = text.find_first_not_of(" \t\r", at + 1);
        const bool ends_line = next != none && text[next] == '\n';
        joined += text.substr(0, ends_line ? at : at + 1);
        text.remove_prefix(ends_line ? next + 1 : at + 1);
    }
    return joined.append(text);
}

/// The name in the quotes or angle brackets that the text starts with. Empty if there is none on this line.
std::string_view enclosed_name(std::string_view text) {
    if (!text.starts_with('"') && !text.starts_with('<')) return {};
    const std::size_t close = text.find_first_of(text.front() == '"' ? "\"\n" : ">\n", 1);
    return close != none && text[close] != '\n' ? text.substr(1, close - 1) : std::string_view{};
}

/// Whether a word that comes after this text could be the name of a directive.
bool could_start_directive(std::string_view before) {
    before = before.substr(0, before.find_last_not_of(" \t\f\v") + 1);
    return before.ends_with('#') || before.ends_with("%:") || before.ends_with("*/");
}

class Scanner {
public:
    Scanner(const CompileRequest& request, HeaderScan& result) : request_{request}, result_{result} {
        std::string flags;
        for (const std::string& flag : request.source.flags) {
            flags += flag + '\n';
            if (flag.starts_with("-D") || flag.starts_with("-U")) continue;
            if (flag.starts_with("-i") || flag.starts_with('@') || has_any(flag, {"include", "pch", "options-file"}))
                result.flag_names_file = true;
        }
        result.sure = !result.flag_names_file;
        texts_.push_back({with_lines_joined(flags + request.source.defines + request.source.text), {}, false});
    }

    void run() {
        scan_each_text([this](const Text& text) { follow_directives(text); });
        // The name that a macro gives is probably written somewhere. This only helps to find the files to respell.
        if (!result_.sure) scan_each_text([this](const Text& text) { follow_every_name(text); });
        scan_each_text([this](const Text& text) { result_.all_text.append(text.joined).push_back('\n'); });

        std::string covered;
        const auto cover = [&](const std::string& name, const std::string& text) {
            covered += hash(name) + hash(text);
        };
        for (const auto& [name, text] : request_.headers) cover(name, text);
        if (!result_.on_disk.empty()) {
            for (const std::string& folder : request_.folders) cover(folder, fs::absolute(fs::path{folder} / "."));
        }
        for (const auto& [path, text] : result_.on_disk) cover(path, text);
        result_.digest = hash(covered);
    }

private:
    struct Text {
        std::string joined;
        fs::path folder;
        bool on_disk;
    };

    /// Scanning one text can add others.
    void scan_each_text(const auto& scan) {
        for (std::size_t i = 0; i != texts_.size(); ++i) scan(texts_[i]);
    }

    void follow_directives(const Text& text) {
        const std::string_view all = text.joined;
        // The first two are trigraphs, for a hash and a backslash.
        if (has_any(all, {"?\?=", "?\?/", "__has_include", "__has_embed", "__DATE__", "__TIME"})) result_.sure = false;
        for (const std::string_view word : {"include", "import", "embed"}) {
            for (std::size_t at = all.find(word); at != none; at = all.find(word, at + 1)) {
                if (!could_start_directive(all.substr(0, at))) continue;
                const std::size_t operand = std::min(all.find_first_not_of(" \t", at + word.size()), all.size());
                if (const std::string_view name = enclosed_name(all.substr(operand)); !name.empty()) {
                    result_.names.emplace(name);
                    look_everywhere(name, text);
                } else {
                    result_.sure = false;
                    result_.macro_names_header = true;
                }
            }
        }
    }

    void follow_every_name(const Text& text) {
        const std::string_view all = text.joined;
        for (std::size_t at = all.find_first_of("\"<"); at != none; at = all.find_first_of("\"<", at + 1)) {
            if (const std::string_view name = enclosed_name(all.substr(at)); !name.empty()) look_everywhere(name, text);
        }
    }

    void look_everywhere(const fs::path& name, const Text& includer) {
        look_in_memory(name);
        includer.on_disk ? look_on_disk(includer.folder / name) : look_in_memory(includer.folder / name);
        if (name.is_absolute()) look_on_disk(name);
        for (const std::string& folder : request_.folders) look_on_disk(fs::absolute(folder / name));
    }

    void look_in_memory(const fs::path& name) {
        const fs::path wanted = name.lexically_normal();
        for (const auto& [held, text] : request_.headers) {
            if (fs::path{held}.lexically_normal() != wanted || !seen_.emplace(held, "").second) continue;
            texts_.push_back({with_lines_joined(text), wanted.parent_path(), false});
        }
    }

    void look_on_disk(const fs::path& path) {
        std::error_code absent;
        if (!fs::is_regular_file(path, absent)) return;
        if (!seen_.emplace(path.lexically_normal(), fs::canonical(path, absent)).second) return;
        try {
            if (result_.on_disk.size() == max_files) throw Error{"too many files"};
            std::string text = read_file(path, max_header_bytes - bytes_);
            bytes_ += text.size();
            texts_.push_back({with_lines_joined(text), path.parent_path(), true});
            result_.on_disk.push_back({path, std::move(text)});
        } catch (const Error&) {
            // If the compiler needs this file and cannot read it either, it will say so.
            result_.sure = false;
        }
    }

    const CompileRequest& request_;
    HeaderScan& result_;
    std::deque<Text> texts_;
    std::set<std::pair<fs::path, fs::path>> seen_;  // Each as it was named, and where that leads.
    std::size_t bytes_ = 0;
};

}  // namespace

HeaderScan::HeaderScan(const CompileRequest& request) {
    Scanner{request, *this}.run();
}

}  // namespace yoke::detail
