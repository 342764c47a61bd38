#include "opencl/offline.hpp"

#include "base/fail.hpp"
#include "common/compiler_report.hpp"
#include "opencl/long_long.hpp"
#include "opencl/program_text.hpp"
#include "opencl/subprocess.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

namespace yoke::opencl {
namespace {

using namespace compiler_report;
namespace fs = std::filesystem;

/// A compiler that is a program, which turns the file "input.cl" into "result".
class CompilerProgram : public backend::OfflineCompiler {
public:
    CompilerProgram(std::string architecture, const Dialect& dialect)
        : architecture_{std::move(architecture)}, dialect_{dialect} {}

    [[nodiscard]] backend::Headers standard_headers() const final { return opencl::standard_headers(); }
    [[nodiscard]] std::string respell(std::string portable) const final {
        return narrow_long_long(std::move(portable));
    }

    [[nodiscard]] OfflineBuild compile(const backend::Source& source, const std::string& scratch) const final {
        std::vector<std::string> flags = flags_for(source, true);
        for (const std::string& folder : source.include_dirs) flags.push_back("-I" + folder);
        for (ProgramText text{dialect_, source};;) {
            if (!(std::ofstream{scratch + "/input.cl"} << text.text() << std::flush))
                fail<Error>("cannot write in {}", scratch);
            auto [succeeded, log] = run_program(command(flags), scratch);
            log.erase(log.find_last_not_of('\n') + 1);
            if (succeeded) return read_result(contents_of(scratch + "/result"), std::move(log));
            if (log.find("invalid target ID") != std::string::npos ||
                log.find("Cannot get HW Info") != std::string::npos)
                fail("{} has no architecture '{}'", fs::path{command({}).front()}.filename().string(), architecture_);
            if (!text.adapt_to(log)) throw CompileError{"cannot compile " + source.name, log};
        }
    }

protected:
    [[nodiscard]] const std::string& architecture() const noexcept { return architecture_; }

private:
    [[nodiscard]] virtual std::vector<std::string> command(const std::vector<std::string>& flags) const = 0;
    [[nodiscard]] virtual OfflineBuild read_result(std::string_view result, std::string log) const = 0;

    std::string architecture_;
    Dialect dialect_;
};

class AmdClang final : public CompilerProgram {
public:
    explicit AmdClang(const std::string& name) : CompilerProgram{name, dialect_for(name)} {
        // Where ROCm, Debian 12, and later Debian and Ubuntu put the device libraries, and the clang that reads them.
        const char* const rocm_path = std::getenv("ROCM_PATH");
        const std::string rocm = rocm_path != nullptr ? rocm_path : "/opt/rocm";
        const std::array<std::pair<std::string, std::string>, 3> places{
            {{rocm, rocm + "/llvm/bin/clang"},
             {"/usr/lib/x86_64-linux-gnu", "clang-16"},
             {"/usr/lib/llvm-17/lib/clang/17", "clang-17"}}};
        for (const auto& [prefix, program] : places) {
            const std::optional<fs::path> clang = find_program(program);
            std::error_code absent;
            if (!clang || !fs::exists(prefix + "/amdgcn/bitcode/opencl.bc", absent)) continue;
            clang_ = *clang;
            libraries_ = prefix + "/amdgcn/bitcode";
            return;
        }
        fail<Unsupported>("there is no clang with ROCm's device libraries: install rocm-device-libs, or set ROCM_PATH");
    }

private:
    /// From gfx1000 on, OpenCL's wavefronts have 32 work-items.
    static Dialect dialect_for(std::string_view name) {
        const bool is_recent = name.substr(0, name.find(':')).size() >= std::string_view{"gfx1000"}.size();
        return {.sub_groups = Dialect::SubGroups::amd, .sub_group_size = is_recent ? 32 : 64};
    }

    [[nodiscard]] std::vector<std::string> command(const std::vector<std::string>& flags) const override {
        std::vector<std::string> words{clang_,
                                       "--target=amdgcn-amd-amdhsa",
                                       "-mcpu=" + architecture(),
                                       "--rocm-device-lib-path=" + libraries_,
                                       "-cl-std=CL1.2",
                                       "-O3",
                                       "-S",
                                       "input.cl",
                                       "-o",
                                       "result"};
        words.insert(words.end(), flags.begin(), flags.end());
        return words;
    }

    /// The assembly ends with a YAML list of the kernels. Scalar registers spill into vector ones, not into memory.
    [[nodiscard]] OfflineBuild read_result(std::string_view result, std::string log) const override {
        OfflineBuild built{std::move(log)};
        for (const std::string_view kernel : sections(result, "\n    .group_segment_fixed_size:")) {
            built.kernels.push_back(
                {users_name(std::string{word_after(kernel, "\n    .name:")}), number_after(kernel, ".vgpr_count:"),
                 4 * number_after(kernel, ".vgpr_spill_count:").value_or(0), number_after(kernel, "")});
        }
        return built;
    }

    std::string clang_;
    std::string libraries_;
};

class IntelOcloc final : public CompilerProgram {
public:
    explicit IntelOcloc(const std::string& name)
        : CompilerProgram{name, dialect_for(name)}, ocloc_{find_program("ocloc").value_or("")} {
        if (ocloc_.empty()) fail<Unsupported>("there is no ocloc, Intel's offline compiler, on the PATH");
    }

private:
    /// The smallest sub-group that the hardware has, as on a real device.
    static Dialect dialect_for(std::string_view name) {
        const auto is_named = [&](const char* family) { return name.starts_with(family); };
        const bool is_wide =
            std::ranges::any_of(std::array{"pvc", "xe-hpc", "bmg", "lnl", "ptl", "xe2", "xe3"}, is_named);
        return {.device_fence = true,
                .sub_groups = Dialect::SubGroups::intel,
                .sub_group_size = is_wide ? 16 : 8,
                .ballot = true};
    }

    [[nodiscard]] std::vector<std::string> command(const std::vector<std::string>& flags) const override {
        return {ocloc_,
                "compile",
                "-file",
                "input.cl",
                "-device",
                architecture(),
                "--format",
                "zebin",
                "-output",
                "result",
                "-output_no_suffix",
                "-options",
                fmt::format("{}", fmt::join(flags, " "))};
    }

    /// The binary holds a YAML list of the kernels. Scratch memory is for a whole sub-group, and holds private arrays
    /// too; only a warning says that registers went there.
    [[nodiscard]] OfflineBuild read_result(std::string_view result, std::string log) const override {
        OfflineBuild built{log.erase(std::min(log.rfind("Build succeeded."), log.size()))};
        for (const std::string_view kernel : sections(result, "\n  - name:")) {
            const std::optional<std::int64_t> lanes = number_after(kernel, "simd_size:");
            const std::string name{word_after(kernel, "")};
            if (!lanes || name.starts_with("Intel_Symbol_Table")) continue;
            const std::vector<std::string_view> scratch = sections(kernel, "scratch\n");
            const std::int64_t spilled = scratch.empty() || built.log.find("kernel " + name + " ") == std::string::npos
                                             ? 0
                                             : number_after(scratch.front(), "size:").value_or(0);
            built.kernels.push_back(
                {users_name(name), std::nullopt, spilled / *lanes, number_after(kernel, "slm_size:").value_or(0)});
        }
        return built;
    }

    std::string ocloc_;
};

}  // namespace

std::unique_ptr<backend::OfflineCompiler> open_offline_compiler(const std::string& architecture) {
    if (architecture.starts_with("gfx")) return std::make_unique<AmdClang>(architecture);
    if (architecture.starts_with("sm_")) return nullptr;
    return std::make_unique<IntelOcloc>(architecture);
}

}  // namespace yoke::opencl
