#include "t1/compile.hpp"

#include "base/text.hpp"

#include <yoke/error.hpp>

#include <algorithm>

namespace yoke::t1 {
namespace {

/// What Kernel Tuner defines for every kernel, besides the parameters.
Defines kernel_tuner_macros(const Grid& grid) {
    const auto& [global, local] = grid;
    return {{"kernel_tuner", 1},
            {"block_size_x", local.x},
            {"block_size_y", local.y},
            {"block_size_z", local.z},
            {"grid_size_x", global.x / local.x},
            {"grid_size_y", global.y / local.y},
            {"grid_size_z", global.z / local.z}};
}

/// A kernel that was not written for Kernel Tuner may have variables of those names, and then goes without the macros.
Program compile_with(const Context& context, const std::string& text, const CompileOptions& plain, Defines macros) {
    std::erase_if(macros, [&](const auto& macro) {
        const auto defines_it = [&](const std::string& flag) { return flag.find(macro.first) != std::string::npos; };
        return plain.defines.contains(macro.first) || std::ranges::any_of(plain.flags, defines_it);
    });
    CompileOptions options = plain;
    options.defines.insert(macros.begin(), macros.end());
    try {
        return context.compile(text, options);
    } catch (const CompileError& error) {
        // Not every compiler's log names the macro, so a source that mentions one is enough.
        const std::string clues = error.log() + text;
        // Without `kernel_tuner`, a kernel would put its own values in the place of the parameters.
        const auto may_clash = [&](const auto& macro) {
            return macro.first != "kernel_tuner" && clues.find(macro.first) != std::string::npos;
        };
        if (std::erase_if(macros, may_clash) == 0) throw;
        try {
            return compile_with(context, text, plain, std::move(macros));
        } catch (const CompileError&) {
            throw error;
        }
    }
}

/// With each parameter's value in the place of its `${NAME}`. One that so becomes empty is left out.
std::vector<std::string> flags_for(const KernelSource& source, const Config& config) {
    std::vector<std::string> flags = source.compiler_options;
    for (const auto& [name, value] : config.defines()) {
        for (std::string& flag : flags) flag = detail::replace_all(flag, "${" + name + '}', value.text());
    }
    std::erase(flags, "");
    return flags;
}

}  // namespace

ProblemFile::Compiled compile(const Problem& problem, const KernelSource& source, const Context& context,
                              const Config& config) {
    const std::optional<Captured>& captured = problem.captured;
    const Grid grid = captured ? captured->grid(config) : source.geometry.grid(with_config(problem.constants, config));
    CompileOptions options{.language = problem.language,
                           .name = source.file.filename().string(),
                           .defines = config.defines(),
                           .flags = flags_for(source, config),
                           .include_dirs = {source.file.parent_path().string()},
                           .sub_groups = captured && captured->sub_groups};
    if (source.name.find('<') != std::string::npos) options.instantiate = {source.name};
    const Program program =
        compile_with(context, source.text, options, captured ? Defines{} : kernel_tuner_macros(grid));
    return {program, program.kernel(source.name), grid};
}

}  // namespace yoke::t1
