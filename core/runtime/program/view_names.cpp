#include "runtime/program/view_names.hpp"

#include "embedded/views_kernel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace yoke::detail {
namespace {

constexpr std::string_view blanks = " \t";

/// Whether the text has this whole word at a place where `suits(the text before, the text after)`, less blanks.
template <typename Suits>
bool has_word(std::string_view text, std::string_view word, const Suits& suits) {
    const auto in_word = [&](std::size_t at) {
        return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
    };
    for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
        if (in_word(at - 1) || in_word(at + word.size())) continue;
        const std::string_view before = text.substr(0, at);
        const std::size_t next = std::min(text.find_first_not_of(blanks, at + word.size()), text.size());
        if (suits(before.substr(0, before.find_last_not_of(blanks) + 1), text.substr(next))) return true;
    }
    return false;
}

bool is_called(std::string_view /*before*/, std::string_view after) {
    return after.starts_with('(');
}

/// A source that only asks whether a macro is defined would change its meaning too.
bool is_defined_or_tested(std::string_view before, std::string_view /*after*/) {
    if (before.ends_with('(')) before = before.substr(0, before.find_last_not_of("( \t") + 1);
    return before.ends_with("define") || before.ends_with("defined") || before.ends_with("ifdef") ||
           before.ends_with("ifndef");
}

}  // namespace

std::optional<CompileRequest> with_view_names(const CompileRequest& request, const HeaderScan& scan, bool guard_mode) {
    const auto is_own_macro = [&](std::string_view name) {
        return has_word(scan.all_text, name, is_defined_or_tested);
    };
    if (request.source.language != Language::portable || !has_word(scan.all_text, "VIEW", is_called) ||
        is_own_macro("VIEW"))
        return std::nullopt;
    std::string names = fmt::format("#define YOKE_CHECKED_VIEWS {:d}\n{}", guard_mode, embedded::views_kernel);
    for (const char* name : {"AT", "EXTENT", "PASS_VIEW"}) {
        if (is_own_macro(name)) names += fmt::format("#undef {}\n", name);
    }
    CompileRequest declared = request;
    declared.source.defines.insert(0, names + backend::line_directive(1, "defines"));
    return declared;
}

}  // namespace yoke::detail
