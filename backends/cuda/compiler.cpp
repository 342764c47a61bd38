#include "cuda/compiler.hpp"

#include "backend/fail.hpp"
#include "cuda/signatures.hpp"
#include "cuda/standard_headers.hpp"
#include "embedded/prelude_kernel.hpp"

#include <algorithm>
#include <span>

namespace yoke::cuda {
namespace {

class NvrtcProgram {
public:
    NvrtcProgram(const Nvrtc& nvrtc, const backend::Source& source) : nvrtc_{nvrtc} {
        std::vector<const char*> names;
        std::vector<const char*> texts;
        const auto add_header = [&](const std::string& name, const std::string& text) {
            if (std::ranges::find(names, name) != names.end()) return;
            names.push_back(name.c_str());
            texts.push_back(text.c_str());
        };
        for (const backend::SourceFile& file : std::span{source.files}.subspan(1)) add_header(file.name, file.text);
        for (const Header& header : standard_headers()) add_header(header.name, header.text);

        const backend::SourceFile& main = source.files.front();
        std::string text;
        if (source.language == Language::portable) {
            text = backend::line_directive(1, "yoke prelude") + std::string{embedded::prelude_kernel};
        }
        text +=
            backend::line_directive(1, "defines") + source.defines + backend::line_directive(1, main.name) + main.text;
        check(nvrtc.CreateProgram(&program_, text.c_str(), "yoke_program.cu", static_cast<int>(names.size()),
                                  texts.data(), names.data()));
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
    for (const std::string& folder : source.include_dirs) flags.push_back("-I" + folder);
    for (const std::string& folder : toolchain.nvrtc->include_dirs) flags.push_back("-I" + folder);
    return flags;
}

}  // namespace

std::string compiler_identity(const Toolchain& toolchain) {
    std::string identity = fmt::format("{} {} {} {}\n{}", toolchain.nvrtc->version, toolchain.nvrtc->file,
                                       toolchain.architecture, toolchain.cubin, embedded::prelude_kernel);
    for (const std::string& folder : toolchain.nvrtc->include_dirs) identity += folder;
    for (const Header& header : standard_headers()) identity += header.text;
    return identity;
}

backend::Binary compile(const Toolchain& toolchain, const backend::Source& source) {
    const std::string& name = source.files.front().name;
    if (source.language == Language::opencl) fail<Unsupported>("{} is OpenCL C, which CUDA cannot compile", name);

    NvrtcProgram program{*toolchain.nvrtc, source};
    for (const std::string& expression : source.instantiate) program.instantiate(expression);
    if (const nvrtcResult result = program.compile(flags_for(toolchain, source)); result != NVRTC_SUCCESS) {
        const std::string log = program.log();
        throw CompileError{"cannot compile " + name, log.empty() ? toolchain.nvrtc->GetErrorString(result) : log};
    }

    // The cubin is empty for a virtual architecture.
    const std::string ptx = program.ptx();
    backend::Binary binary{program.cubin(), ptx_signatures(ptx), program.log()};
    if (binary.image.empty()) binary.image = ptx;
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

}  // namespace yoke::cuda
