#include "cuda/compiler.hpp"

#include "base/fail.hpp"
#include "cuda/early_form.hpp"
#include "cuda/signatures.hpp"
#include "cuda/standard_headers.hpp"
#include "embedded/prelude_kernel.hpp"

#include <algorithm>

namespace yoke::cuda {
namespace {

/// NVRTC looks for a quoted header beside the program first, and nothing can be beside this one.
constexpr const char* program_name = "/dev/null/yoke_program.cu";

/// How a portable source sees CUDA. See YOKE_AS_TOOLKIT in the prelude.
enum class Spelling : std::uint8_t { dialect, toolkit };

std::string program_text(const backend::Source& source, Spelling spelling) {
    std::string text;
    if (source.language == Language::portable) {
        text = backend::line_directive(1, "yoke prelude") +
               fmt::format("#define YOKE_AS_TOOLKIT {:d}\n", spelling == Spelling::toolkit) +
               (spelling == Spelling::dialect ? "#define YOKE_INT64 long\n" : "") + dialect_headers() +
               std::string{embedded::prelude_kernel};
    }
    const std::string users =
        backend::line_directive(1, "defines") + source.defines + backend::line_directive(1, source.name) + source.text;
    return text + (source.early_form_of.empty() ? users : with_early_form(users, source));
}

class NvrtcProgram {
public:
    NvrtcProgram(const Nvrtc& nvrtc, const backend::Source& source, Spelling spelling) : nvrtc_{nvrtc} {
        check(
            nvrtc.CreateProgram(&program_, program_text(source, spelling).c_str(), program_name, 0, nullptr, nullptr));
    }
    ~NvrtcProgram() { nvrtc_.DestroyProgram(&program_); }
    NvrtcProgram(const NvrtcProgram&) = delete;
    NvrtcProgram& operator=(const NvrtcProgram&) = delete;

    void instantiate(const std::string& expression) { check(nvrtc_.AddNameExpression(program_, expression.c_str())); }

    nvrtcResult compile(const std::vector<std::string>& flags) {
        std::vector<const char*> pointers(flags.size());
        std::ranges::transform(flags, pointers.begin(), &std::string::c_str);
        return nvrtc_.CompileProgram(program_, static_cast<int>(pointers.size()), pointers.data());
    }

    [[nodiscard]] std::string symbol_of(const std::string& expression) const {
        const char* symbol = nullptr;
        check(nvrtc_.GetLoweredName(program_, expression.c_str(), &symbol));
        return symbol;
    }

    [[nodiscard]] std::string log() const { return fetch_text(nvrtc_.GetProgramLogSize, nvrtc_.GetProgramLog); }
    [[nodiscard]] std::string ptx() const { return fetch_text(nvrtc_.GetPTXSize, nvrtc_.GetPTX); }
    [[nodiscard]] std::string cubin() const { return fetch(nvrtc_.GetCUBINSize, nvrtc_.GetCUBIN); }

private:
    using GetSize = decltype(Nvrtc::GetPTXSize);
    using GetBytes = decltype(Nvrtc::GetPTX);

    void check(nvrtcResult result) const {
        if (result != NVRTC_SUCCESS) fail<Error>("NVRTC failed: {}", nvrtc_.GetErrorString(result));
    }

    [[nodiscard]] std::string fetch(GetSize get_size, GetBytes get_bytes) const {
        std::size_t size = 0;
        check(get_size(program_, &size));
        std::string bytes(size, '\0');
        if (size != 0) check(get_bytes(program_, bytes.data()));
        return bytes;
    }

    [[nodiscard]] std::string fetch_text(GetSize get_size, GetBytes get_bytes) const {
        std::string text = fetch(get_size, get_bytes);
        text.resize(std::min(text.find('\0'), text.size()));
        return text;
    }

    const Nvrtc& nvrtc_;
    nvrtcProgram program_ = nullptr;
};

std::vector<std::string> flags_for(const Toolchain& toolchain, const backend::Source& source) {
    std::vector<std::string> flags = source.flags;
    const auto given = [&](std::string_view short_form, std::string_view long_form) {
        return std::ranges::any_of(source.flags, [&](const std::string& flag) {
            return flag.starts_with(short_form) || flag.starts_with(long_form);
        });
    };
    if (!given("-arch", "--gpu-architecture")) {
        flags.push_back(fmt::format("-arch={}_{}", toolchain.cubin ? "sm" : "compute", toolchain.architecture));
    }
    // OpenCL C needs no annotation on a helper function.
    if (source.language == Language::portable) flags.emplace_back("-default-device");
    // Changing the process's stack limit is unsafe while other threads start.
    if (toolchain.nvrtc->version >= 12040) flags.emplace_back("--modify-stack-limit=false");
    if (toolchain.nvrtc->version >= 12090 && !source.cacheable) flags.emplace_back("--no-cache");
    for (const std::string& folder : source.include_dirs) flags.push_back("-I" + folder);
    for (const std::string& folder : toolchain.nvrtc->headers.folders) flags.push_back("-I" + folder);
    return flags;
}

backend::Binary compile_as(Spelling spelling, const Toolchain& toolchain, const backend::Source& source) {
    NvrtcProgram program{*toolchain.nvrtc, source, spelling};
    for (const std::string& expression : source.instantiate) program.instantiate(expression);
    if (!source.early_form_of.empty()) program.instantiate(early_form_expression(source));
    if (const nvrtcResult result = program.compile(flags_for(toolchain, source)); result != NVRTC_SUCCESS) {
        const std::string log = program.log();
        throw CompileError{"cannot compile " + source.name,
                           log.empty() ? toolchain.nvrtc->GetErrorString(result) : log};
    }

    // The cubin is empty for a virtual architecture.
    const std::string ptx = program.ptx();
    backend::Binary binary{program.cubin(), ptx_signatures(ptx), program.log()};
    if (binary.image.empty()) binary.image = ptx;
    if (!source.early_form_of.empty()) {
        const std::string symbol = may_start_early(ptx) ? program.symbol_of(early_form_expression(source)) : "";
        std::erase_if(binary.kernels, [&](const backend::Signature& kernel) { return kernel.symbol != symbol; });
    }
    for (const std::string& expression : source.instantiate) {
        const auto kernel =
            std::ranges::find(binary.kernels, program.symbol_of(expression), &backend::Signature::symbol);
        if (kernel != binary.kernels.end()) kernel->name = expression;
    }
    for (backend::Signature& kernel : binary.kernels) {
        // In the portable dialect a bound can only come from REQD_WORK_GROUP_SIZE. In CUDA C++ it is just a maximum.
        if (source.language == Language::portable) {
            kernel.trailing_local = false;
            for (backend::Parameter& parameter : kernel.parameters) parameter.or_texture = false;
            kernel.required_group_size = ptx_launch_bound(ptx, kernel.symbol);
        }
    }
    return binary;
}

}  // namespace

std::string compiler_identity(const Toolchain& toolchain) {
    std::string identity = fmt::format("{} {} {} {}\n{}", toolchain.nvrtc->version, toolchain.nvrtc->file,
                                       toolchain.architecture, toolchain.cubin, embedded::prelude_kernel);
    identity += with_early_form("", {});
    identity += std::to_string(toolchain.nvrtc->headers.version);
    for (const std::string& folder : toolchain.nvrtc->headers.folders) identity += folder;
    for (const auto& [name, text] : standard_headers()) identity += text;
    return identity;
}

backend::Binary compile(const Toolchain& toolchain, const backend::Source& source) {
    if (source.language == Language::opencl)
        fail<Unsupported>("{} is OpenCL C, which CUDA cannot compile", source.name);
    if (source.language == Language::cuda) return compile_as(Spelling::toolkit, toolchain, source);
    try {
        return compile_as(Spelling::dialect, toolchain, source);
    } catch (const CompileError& first) {
        // A source may use CUDA's own functions and headers, for which int64_t is a long long.
        try {
            return compile_as(Spelling::toolkit, toolchain, source);
        } catch (const CompileError&) {
            throw first;
        }
    }
}

}  // namespace yoke::cuda
