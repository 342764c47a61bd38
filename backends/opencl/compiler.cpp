#include "opencl/compiler.hpp"

#include "base/fail.hpp"
#include "opencl/program.hpp"
#include "opencl/program_text.hpp"
#include "opencl/signatures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <sstream>

namespace yoke::opencl {
namespace {

std::string binary_of(const cl::Program& program) {
    const auto binaries = query<cl::Program::Binaries>(program, CL_PROGRAM_BINARIES);
    return binaries.empty() ? std::string{} : std::string{binaries.front().begin(), binaries.front().end()};
}

/// Builds one source, as often as finding its parameters takes.
class Builder {
public:
    Builder(const Context& context, const backend::Source& source)
        : context_{context},
          // Not every driver's log names a flag that it refuses.
          description_{source.flags.empty()
                           ? source.name
                           : fmt::format("{} with the flags {}", source.name, fmt::join(source.flags, " "))},
          text_{context.device().dialect(), source},
          flags_{
              fmt::format("{}", fmt::join(flags_for(source, context.device().can_round_division_correctly()), " "))} {
        for (const std::string& folder : source.include_dirs) folder_flags_ += " -I " + folder;
    }

    [[nodiscard]] ProgramText& text() { return text_; }

    /// Those that loading the binary needs too.
    [[nodiscard]] const std::string& flags() const { return flags_; }

    [[nodiscard]] cl::Program build(std::string_view extra_flag, const std::string& before = {},
                                    std::string_view after = {}) const {
        cl_int status = CL_SUCCESS;
        cl::Program program{context_.handle(), (before + text_.text()).append(after), false, &status};
        check(status, "creating a program");
        status = program.build(std::vector{context_.device().handle()},
                               fmt::format("{}{} {}", extra_flag, folder_flags_, flags_).c_str());
        // NVIDIA's driver reports its assembler's errors as an invalid binary.
        if (status == CL_INVALID_BUILD_OPTIONS || status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BINARY)
            throw CompileError{"cannot compile " + description_, log_of(program)};
        check(status, "compiling");
        return program;
    }

    [[nodiscard]] std::string log_of(const cl::Program& program) const {
        std::string raw;
        program.getBuildInfo(context_.device().handle(), CL_PROGRAM_BUILD_LOG, &raw);
        std::istringstream lines{text_.with_users_lines(raw)};
        std::string log;
        for (std::string line; std::getline(lines, line);) {
            // NVIDIA's compiler says this of every kernel.
            if (line.find("is a kernel, so overriding noinline") == std::string::npos) log += line + '\n';
        }
        return log.erase(log.find_last_not_of(std::string_view{" \n\0", 3}) + 1);
    }

private:
    const Context& context_;
    std::string description_;
    ProgramText text_;
    std::string flags_;
    std::string folder_flags_;
};

constexpr std::string_view parameter_info = "-cl-kernel-arg-info";

backend::Build finish(const Context& context, const Builder& builder, const cl::Program& program,
                      const cl::Program& with_parameter_info) {
    const Rebuild rebuild = [&](std::string_view appendix) { return builder.build("", "", appendix); };
    return {std::make_unique<Program>(program, context.device()),
            {binary_of(program), signatures_of(context, with_parameter_info, rebuild), builder.log_of(program),
             builder.flags()}};
}

/// Asked for parameter information, NVIDIA's compiler writes bad PTX for a kernel with no parameters. So the program is
/// built without, and the information comes from a twin in which each such kernel has one.
backend::Build build_with_twin(const Context& context, const Builder& builder) {
    const cl::Program program = builder.build("");
    std::vector<std::string> bare_kernels;
    std::string dummies;
    for (const std::string& name : kernel_names(program)) {
        if (query<cl_uint>(create_kernel(program, name), CL_KERNEL_NUM_ARGS) != 0) continue;
        bare_kernels.push_back(name);
        dummies += fmt::format("#define {0}(...) {0}(int yoke_dummy)\n", name);
    }
    backend::Build build = finish(context, builder, program, builder.build(parameter_info, dummies));
    for (backend::Signature& kernel : build.binary.kernels) {
        if (std::ranges::count(bare_kernels, kernel.symbol) != 0) kernel.parameters.clear();
    }
    return build;
}

backend::Build build_with_signatures(const Context& context, const Builder& builder) {
    try {
        const cl::Program program = builder.build(parameter_info);
        return finish(context, builder, program, program);
    } catch (const CompileError& error) {
        if (error.log().find("Parsing error near '}'") == std::string::npos) throw;
        return build_with_twin(context, builder);
    }
}

backend::Build build_adapting(const Context& context, Builder& builder) {
    try {
        return build_with_signatures(context, builder);
    } catch (const CompileError& error) {
        if (!builder.text().adapt_to(error.log())) throw;
    }
    return build_adapting(context, builder);
}

/// The log says the same of a kernel that has nothing to vectorise, which is harmless if it calls no sub-group
/// function.
bool lost_its_sub_groups(const backend::Source& source, const std::string& log) {
    if (!source.sub_groups || log.find("\" was not vectorized") == std::string::npos) return false;
    // Any header may call one, but for these of Yoke's.
    const std::regex may_call{
        R"(sub_group|# *include(?! <yoke/device/(atomic|bits|float16|instructions|math|random)\.h>))"};
    return std::regex_search(source.defines + source.text, may_call);
}

}  // namespace

std::string compiler_identity(const Device& device) {
    // PoCL names its LLVM only in the platform's version.
    return query<std::string>(device.platform(), CL_PLATFORM_VERSION) +
           query<std::string>(device.handle(), CL_DEVICE_VERSION) + device.dialect().prelude(true) +
           standard_headers().at(backend::instructions_header);
}

backend::Build compile(const Context& context, const backend::Source& source) {
    Builder builder{context, source};
    backend::Build build = build_adapting(context, builder);
    if (context.device().quirks().may_drop_sub_groups && lost_its_sub_groups(source, build.binary.log))
        throw CompileError{"cannot compile " + source.name + " with sub-groups, as the driver could not vectorise it",
                           build.binary.log};
    return build;
}

}  // namespace yoke::opencl
