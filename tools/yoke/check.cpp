// `yoke check`: compiling a file with every compiler that this machine has.
#include "commands.hpp"

#include <yoke/yoke.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

namespace yoke::tool {
namespace {

void print_indented(const std::string& text) {
    std::istringstream lines{text};
    for (std::string line; std::getline(lines, line);) fmt::print("    {}\n", line);
}

void print_kernel(const KernelResources& kernel) {
    std::string figures;
    const auto add = [&](const std::optional<std::int64_t>& figure, const char* unit) {
        if (figure) figures += fmt::format("{} {} {}", figures.empty() ? ":" : ",", *figure, unit);
    };
    add(kernel.registers, "registers");
    add(kernel.spilled_bytes, "bytes spilled");
    add(kernel.local_memory, "bytes of local memory");
    fmt::print("    {}{}\n", kernel.name, figures);
}

class Checker {
public:
    explicit Checker(const CheckOptions& options) : options_{options} {}

    /// A compiler that is missing is skipped, unless the user asked for it.
    void check(const std::string& compiler, const std::function<OfflineBuild()>& compile) {
        try {
            const OfflineBuild built = compile();
            const bool spills = std::ranges::any_of(
                built.kernels, [](const KernelResources& kernel) { return kernel.spilled_bytes > 0; });
            const bool fails = spills && options_.no_spills;
            fmt::print("{}: {}\n", compiler, fails ? "FAILED, as it spills registers" : "compiles");
            std::ranges::for_each(built.kernels, print_kernel);
            print_indented(built.log);
            ++(fails ? failed_ : compiled_);
        } catch (const CompileError& error) {
            fmt::print("{}: FAILED\n", compiler);
            print_indented(error.log());
            ++failed_;
        } catch (const Unsupported& error) {
            const bool wanted = !options_.architectures.empty();
            fmt::print("{}: {}, as {}\n", compiler, wanted ? "FAILED" : "skipped", error.what());
            ++(wanted ? failed_ : skipped_);
        }
        std::fflush(stdout);
    }

    [[nodiscard]] int conclude() const {
        fmt::print("\n{}: {} compiled, {} failed, {} skipped.\n", options_.file, compiled_, failed_, skipped_);
        return failed_ == 0 && compiled_ != 0 ? 0 : 1;
    }

private:
    const CheckOptions& options_;
    int compiled_ = 0;
    int failed_ = 0;
    int skipped_ = 0;
};

OfflineBuild compile_on(const Device& device, const std::string& file, const CompileOptions& options) {
    if (!device.info().unusable_reason.empty()) throw Unsupported{device.info().unusable_reason};
    const Program program = Context{device}.compile_file(file, options);
    OfflineBuild built{program.log()};
    for (const std::string& name : program.kernel_names())
        built.kernels.push_back({.name = name, .local_memory = program.kernel(name).info().local_memory});
    return built;
}

}  // namespace

int run_check(const CheckOptions& options) {
    CompileOptions compile_options{
        .language = options.language, .include_dirs = options.include_dirs, .sub_groups = options.sub_groups};
    for (const std::string& define : options.defines) {
        const std::size_t equals = std::min(define.find('='), define.size());
        compile_options.defines.insert_or_assign(define.substr(0, equals),
                                                 equals == define.size() ? "1" : define.substr(equals + 1));
    }

    Checker checker{options};
    for (const Device& device : options.architectures.empty() ? devices() : std::vector<Device>{}) {
        checker.check(fmt::format("{} ({})", device.info().name, device.info().backend),
                      [&] { return compile_on(device, options.file, compile_options); });
    }
    for (const std::string& architecture :
         options.architectures.empty() ? offline_architectures() : options.architectures)
        checker.check(architecture, [&] { return compile_offline(options.file, architecture, compile_options); });
    return checker.conclude();
}

}  // namespace yoke::tool
