#include "opencl/compiler.hpp"

#include "backend/fail.hpp"
#include "embedded/prelude_kernel.hpp"
#include "opencl/flat_source.hpp"
#include "opencl/program.hpp"
#include "opencl/signatures.hpp"

namespace yoke::opencl {
namespace {

std::string prelude_for(const Device& device) {
    return fmt::format("#define YOKE_PTX {}\n{}", device.is_nvidia() ? 1 : 0, embedded::prelude_kernel);
}

std::string flags_for(const backend::Source& source) {
    std::string flags = "-cl-kernel-arg-info";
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

    const cl::Device& device = context.device().handle();
    const FlatSource flat{source.language == Language::portable ? prelude_for(context.device()) : "", source};
    const std::string flags = flags_for(source);
    const auto log_of = [&](const cl::Program& program) {
        std::string log;
        program.getBuildInfo(device, CL_PROGRAM_BUILD_LOG, &log);
        log.erase(log.find_last_not_of(std::string_view{" \n\0", 3}) + 1);
        return flat.translate(log);
    };
    const auto build = [&](std::string_view appendix) {
        cl_int status = CL_SUCCESS;
        cl::Program program{context.handle(), flat.text() + std::string{appendix}, false, &status};
        check(status, "creating a program");
        status = program.build(std::vector{device}, flags.c_str());
        if (status == CL_INVALID_BUILD_OPTIONS) {
            throw CompileError{fmt::format("cannot compile {} with the flags '{}'", name, flags), log_of(program)};
        }
        // NVIDIA's driver reports its assembler's errors as an invalid binary.
        if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BINARY) {
            throw CompileError{"cannot compile " + name, log_of(program)};
        }
        check(status, "compiling");
        return program;
    };

    const cl::Program program = build("");
    return {std::make_unique<Program>(program, device),
            {binary_of(program), signatures_of(context, program, build), log_of(program), flags}};
}

}  // namespace yoke::opencl
