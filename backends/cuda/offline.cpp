#include "cuda/offline.hpp"

#include "base/fail.hpp"
#include "common/compiler_report.hpp"
#include "cuda/compiler.hpp"
#include "cuda/standard_headers.hpp"

#include <cuda.h>

#include <algorithm>
#include <sstream>

namespace yoke::cuda {
namespace {

using namespace compiler_report;

/// The log without the assembler's figures.
std::string warnings_in(const std::string& log) {
    std::istringstream lines{log};
    std::string warnings;
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with("ptxas info") && line.find("bytes stack frame") == std::string::npos)
            warnings += line + '\n';
    }
    return warnings.erase(warnings.find_last_not_of('\n') + 1);
}

class OfflineNvrtc final : public backend::OfflineCompiler {
public:
    OfflineNvrtc(Toolchain toolchain, std::string architecture)
        : toolchain_{std::move(toolchain)}, architecture_{std::move(architecture)} {}

    [[nodiscard]] backend::Headers standard_headers() const override { return cuda::standard_headers(); }

    [[nodiscard]] OfflineBuild compile(const backend::Source& source, const std::string& /*scratch*/) const override {
        backend::Source verbose = source;
        verbose.flags.insert(verbose.flags.end(), {"-arch=" + architecture_, "--ptxas-options=-v"});
        // From its cache NVRTC would give no figures.
        verbose.cacheable = false;
        const backend::Binary binary = cuda::compile(toolchain_, verbose);
        OfflineBuild built{warnings_in(binary.log)};
        for (const std::string_view report : sections(binary.log, "Compiling entry function")) {
            const auto kernel = std::ranges::find(binary.kernels, word_after(report, ""), &backend::Signature::symbol);
            if (kernel == binary.kernels.end()) continue;
            built.kernels.push_back({kernel->name, number_before(report, " registers"),
                                     number_before(report, " bytes spill stores"),
                                     number_before(report, " bytes smem").value_or(0)});
        }
        return built;
    }

private:
    Toolchain toolchain_;
    std::string architecture_;
};

}  // namespace

std::unique_ptr<backend::OfflineCompiler> open_offline_compiler(const std::string& architecture) {
    if (!architecture.starts_with("sm_")) return nullptr;
    const std::int64_t number = number_after(architecture, "sm_").value_or(0);
    Toolchain toolchain =
        find_toolchain(static_cast<int>(std::clamp<std::int64_t>(number, 0, INT16_MAX)), CUDA_VERSION);
    if (toolchain.nvrtc == nullptr) throw Unsupported{toolchain.problem};
    if (!toolchain.cubin)
        fail("NVRTC has no architecture {}; the nearest below it is sm_{}", architecture, toolchain.architecture);
    return std::make_unique<OfflineNvrtc>(std::move(toolchain), architecture);
}

}  // namespace yoke::cuda
