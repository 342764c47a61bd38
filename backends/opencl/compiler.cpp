#include "opencl/compiler.hpp"

#include "backend/fail.hpp"
#include "embedded/prelude_kernel.hpp"
#include "opencl/flat_source.hpp"
#include "opencl/program.hpp"
#include "opencl/signatures.hpp"

#include <algorithm>
#include <sstream>

namespace yoke::opencl {
namespace {

std::string prelude_for(const Device& device) {
    return fmt::format("#define YOKE_PTX {}\n{}", device.is_nvidia() ? 1 : 0, embedded::prelude_kernel);
}

std::string flags_for(const backend::Source& source) {
    std::string flags;
    for (const std::string& flag : source.flags) flags += " " + flag;
    for (const std::string& folder : source.include_dirs) {
        flags += folder.find(' ') == std::string::npos ? " -I " + folder : " -I \"" + folder + '"';
    }
    return flags;
}

std::string binary_of(const cl::Program& program) {
    const auto binaries = query<cl::Program::Binaries>(program, CL_PROGRAM_BINARIES);
    return binaries.empty() ? std::string{} : std::string{binaries.front().begin(), binaries.front().end()};
}

/// Builds one source, as often as finding its parameters takes.
class Builder {
public:
    Builder(const Context& context, const backend::Source& source)
        : context_{context},
          name_{source.files.front().name},
          flat_{source.language == Language::portable ? prelude_for(context.device()) : "", source},
          flags_{flags_for(source)} {}

    [[nodiscard]] const std::string& flags() const { return flags_; }

    [[nodiscard]] cl::Program build(std::string_view extra_flag, const std::string& before = {},
                                    std::string_view after = {}) const {
        cl_int status = CL_SUCCESS;
        cl::Program program{context_.handle(), (before + flat_.text()).append(after), false, &status};
        check(status, "creating a program");
        status =
            program.build(std::vector{context_.device().handle()}, fmt::format("{}{}", extra_flag, flags_).c_str());
        if (status == CL_INVALID_BUILD_OPTIONS) {
            throw CompileError{fmt::format("cannot compile {} with the flags{}", name_, flags_), log_of(program)};
        }
        // NVIDIA's driver reports its assembler's errors as an invalid binary.
        if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BINARY) {
            throw CompileError{"cannot compile " + name_, log_of(program)};
        }
        check(status, "compiling");
        return program;
    }

    [[nodiscard]] std::string log_of(const cl::Program& program) const {
        std::string raw;
        program.getBuildInfo(context_.device().handle(), CL_PROGRAM_BUILD_LOG, &raw);
        std::istringstream lines{flat_.translate(raw)};
        std::string log;
        for (std::string line; std::getline(lines, line);) {
            // NVIDIA's compiler says this of every kernel.
            if (line.find("is a kernel, so overriding noinline") == std::string::npos) log += line + '\n';
        }
        return log.erase(log.find_last_not_of(std::string_view{" \n\0", 3}) + 1);
    }

private:
    const Context& context_;
    std::string name_;
    FlatSource flat_;
    std::string flags_;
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
        if (std::ranges::count(bare_kernels, kernel.name) != 0) kernel.parameters.clear();
    }
    return build;
}

}  // namespace

std::string compiler_identity(const Device& device) {
    // PoCL names its LLVM only in the platform's version.
    return query<std::string>(device.platform(), CL_PLATFORM_VERSION) +
           query<std::string>(device.handle(), CL_DEVICE_VERSION) + prelude_for(device);
}

backend::Build compile(const Context& context, const backend::Source& source) {
    const std::string& name = source.files.front().name;
    if (source.language == Language::cuda) fail<Unsupported>("{} is CUDA C++, which OpenCL cannot compile", name);
    if (!source.instantiate.empty()) fail<Unsupported>("OpenCL C has no templates to instantiate");

    const Builder builder{context, source};
    try {
        const cl::Program program = builder.build(parameter_info);
        return finish(context, builder, program, program);
    } catch (const CompileError& error) {
        if (error.log().find("Parsing error near '}'") == std::string::npos) throw;
        return build_with_twin(context, builder);
    }
}

}  // namespace yoke::opencl
