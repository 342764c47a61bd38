#include "opencl/program_text.hpp"

#include "base/fail.hpp"

#include <algorithm>
#include <charconv>

namespace yoke::opencl {
namespace {

constexpr std::size_t none = std::string_view::npos;

}  // namespace

std::string users_name(std::string name) {
    for (const std::string_view prefix : {"_cl_", "yoke_dialect_", "yoke_own_"}) {
        if (name.starts_with(prefix)) return name.erase(0, prefix.size());
    }
    return name;
}

std::vector<std::string> flags_for(const backend::Source& source, bool can_round_division_correctly) {
    std::vector<std::string> flags = source.flags;
    // CUDA rounds them correctly, unless a flag asks for speed.
    const bool relaxed = std::ranges::any_of(flags, [](const std::string& flag) {
        return flag == "-cl-fast-relaxed-math" || flag.starts_with("-cl-unsafe-math");
    });
    if (source.language == Language::portable && can_round_division_correctly && !relaxed)
        flags.emplace_back("-cl-fp32-correctly-rounded-divide-sqrt");
    return flags;
}

ProgramText::ProgramText(const Dialect& dialect, const backend::Source& source) : dialect_{dialect}, source_{source} {
    if (source.language == Language::cuda)
        fail<Unsupported>("{} is CUDA C++, which OpenCL cannot compile", source.name);
    if (!source.instantiate.empty()) fail<Unsupported>("OpenCL C has no templates to instantiate");
}

std::string ProgramText::preamble() const {
    std::string text;
    if (source_.language == Language::portable) {
        text = backend::line_directive(1, "yoke prelude") +
               fmt::format("#define YOKE_VECTOR_ARGUMENTS {:d}\n", vector_arguments_) +
               dialect_.prelude(source_.sub_groups);
        for (const std::string& name : own_functions_)
            text += fmt::format("#undef {0}\n#define {0} yoke_own_{0}\n", name);
    }
    return text + backend::line_directive(1, "defines") + source_.defines + backend::line_directive(1, source_.name);
}

bool ProgramText::adapt_to(std::string_view log) {
    if (source_.language != Language::portable) return false;
    bool changed = false;
    if (!vector_arguments_ && log.find("function for call to 'yoke_dialect_") != none)
        changed = vector_arguments_ = true;
    // Every driver's compiler is clang.
    for (const std::string_view clash : {"static declaration of '", "conflicting types for '", "redefinition of '",
                                         "redeclaration of '", "overloaded function '"}) {
        for (std::size_t at = log.find(clash); at != none; at = log.find(clash, at + 1)) {
            const std::string_view rest = log.substr(at + clash.size());
            const std::string name{rest.substr(0, rest.find('\''))};
            changed = own_functions_.insert(users_name(name)).second || changed;
        }
    }
    return changed;
}

std::string ProgramText::with_users_lines(std::string_view log) const {
    constexpr std::string_view marker = "<kernel>:";
    const auto lines_before = static_cast<std::size_t>(std::ranges::count(preamble(), '\n'));
    std::string translated;
    for (std::size_t at = log.find(marker); at != none; at = log.find(marker)) {
        translated += log.substr(0, at);
        log.remove_prefix(at + marker.size());
        std::size_t line = 0;
        const char* const end = std::from_chars(log.data(), log.data() + log.size(), line).ptr;
        log.remove_prefix(static_cast<std::size_t>(end - log.data()));
        translated += line > lines_before ? fmt::format("{}:{}", source_.name, line - lines_before)
                                          : fmt::format("yoke prelude or defines:{}", line);
    }
    return translated.append(log);
}

}  // namespace yoke::opencl
