#include "program/source.hpp"

#include "backend/fail.hpp"
#include "program/device_headers.hpp"
#include "program/directives.hpp"
#include "support/file.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

namespace yoke {
inline namespace v2 {
namespace detail {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_files = 4096;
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

class Gatherer {
public:
    explicit Gatherer(const CompileOptions& options) : options_{options}, folders_{options.include_dirs} {
        result_.source.language = options.language;
        result_.source.defines = define_lines(options.defines);
        result_.source.instantiate = options.instantiate;
        for (const std::string& flag : options.flags) add_flags(flag);
    }

    GatheredSource gather(std::string_view text) && {
        add_file(options_.name, std::string{text}, false);
        scan_new_files();
        if (!result_.complete) {
            for (const auto& [name, header] : options_.includes) find_in_memory(name);
            scan_new_files();
            result_.source.include_dirs = folders_;
        }
        return std::move(result_);
    }

private:
    /// NVRTC takes one flag to a string, and silently drops a second. A word with no dash is the last flag's value.
    void add_flags(const std::string& text) {
        std::vector<std::string>& flags = result_.source.flags;
        for (const std::string& word : split(text, " \t\r\n")) {
            if (!flags.empty() && (flags.back() == "-I" || flags.back() == "-D" || flags.back() == "-U")) {
                flags.back() += word;
            } else {
                flags.push_back(word);
            }
            const std::string& flag = flags.back();
            if (flag.size() > 2 && flag.starts_with("-I")) {
                folders_.push_back(flag.substr(2));
                flags.pop_back();
            } else if (flag.starts_with("-isystem") || flag.find("-include") != std::string::npos) {
                result_.complete = false;
            }
        }
    }

    std::size_t add_file(const std::string& name, std::string text, bool on_disk) {
        std::vector<backend::SourceFile>& files = result_.source.files;
        bytes_ += text.size();
        if (files.size() == max_files || bytes_ > max_bytes) {
            fail("{} and its headers pass the limit of {} files and {} bytes", options_.name, max_files, max_bytes);
        }
        if (text.find('\0') != std::string::npos) fail("{} is not source text: it holds a NUL byte", name);
        if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
        files.push_back({name, std::move(text), {}});
        on_disk_.push_back(on_disk);
        return files.size() - 1;
    }

    std::optional<std::size_t> find_in_memory(const std::string& name) {
        const auto header = options_.includes.find(name);
        const std::optional<std::string_view> text =
            header != options_.includes.end() ? header->second : device_header(name);
        if (!text) return std::nullopt;
        const auto [entry, is_new] = in_memory_.try_emplace(name);
        if (is_new) entry->second = add_file(name, std::string{*text}, false);
        return entry->second;
    }

    std::optional<std::size_t> find_on_disk(const fs::path& path) {
        std::error_code error;
        if (!fs::is_regular_file(path, error)) return std::nullopt;
        const auto [entry, is_new] = by_real_path_.try_emplace(fs::canonical(path, error));
        if (is_new) entry->second = add_file(path, read_file(path, max_bytes), true);
        return entry->second;
    }

    std::optional<std::size_t> find(const IncludeDirective& directive, std::size_t includer) {
        const fs::path header{directive.header};
        if (directive.quoted && includer != 0) {
            const fs::path beside = fs::path{result_.source.files[includer].name}.parent_path() / header;
            const auto file = on_disk_[includer] ? find_on_disk(beside) : find_in_memory(beside.lexically_normal());
            if (file) return file;
        }
        if (const auto file = find_in_memory(header)) return file;
        if (header.is_absolute()) return find_on_disk(header);
        for (const std::string& folder : folders_) {
            if (const auto file = find_on_disk(folder / header)) return file;
        }
        return std::nullopt;
    }

    void scan(std::size_t index) {
        const std::string text = std::move(result_.source.files[index].text);
        if (text.find("__has_include") != std::string::npos) result_.complete = false;
        std::string rewritten;
        std::vector<backend::Include> includes;
        std::size_t copied = 0;
        for (const IncludeDirective& directive : find_includes(text)) {
            if (directive.header.empty()) {
                result_.complete = false;
                continue;
            }
            const std::optional<std::size_t> file = find(directive, index);
            rewritten.append(text, copied, directive.begin - copied);
            const std::size_t begin = rewritten.size();
            // With quotes the compiler would also look in the working directory, unknown to the cache.
            rewritten += fmt::format("#include <{}>", file ? result_.source.files[*file].name : directive.header);
            includes.push_back({begin, rewritten.size(), directive.line, std::string{directive.header}, file});
            copied = directive.end;
        }
        result_.source.files[index].text = rewritten.append(text, copied);
        result_.source.files[index].includes = std::move(includes);
    }

    void scan_new_files() {
        while (scanned_ < result_.source.files.size()) scan(scanned_++);
    }

    const CompileOptions& options_;
    std::vector<std::string> folders_;
    GatheredSource result_;
    std::vector<bool> on_disk_;
    std::map<std::string, std::size_t> in_memory_;
    std::map<fs::path, std::size_t> by_real_path_;
    std::size_t bytes_ = 0;
    std::size_t scanned_ = 0;
};

}  // namespace

GatheredSource gather_source(std::string_view text, const CompileOptions& options) {
    return Gatherer{options}.gather(text);
}

}  // namespace detail
}  // namespace v2
}  // namespace yoke
