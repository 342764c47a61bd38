// Compiling for a GPU that this machine need not have, to learn whether a kernel is portable.
#pragma once

#include <yoke/api.hpp>
#include <yoke/program.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace yoke {
inline namespace v2 {

/// What a kernel would use. A figure is empty where the compiler does not tell.
struct KernelResources {
    std::string name{};
    std::optional<std::int64_t> registers{};      ///< In the vendor's own unit.
    std::optional<std::int64_t> spilled_bytes{};  ///< Of registers that had to go to memory.
    std::optional<std::int64_t> local_memory{};   ///< Bytes that the source declares.
};

struct OfflineBuild {
    std::string log{};  ///< The compiler's warnings.
    std::vector<KernelResources> kernels{};
};

/// A sample of each vendor's architectures, such as "sm_90", "gfx90a" and "pvc". Their compilers may not be installed.
YOKE_API std::vector<std::string> offline_architectures();

/// Compiles a file as `Context::compile_file` would for a GPU of this architecture, with the vendor's own compiler.
/// Throws CompileError; InvalidArgument for an unknown architecture or bad options; Unsupported if its compiler is not
/// installed or lacks the language; or Error if the file cannot be read.
YOKE_API OfflineBuild compile_offline(const std::string& path, const std::string& architecture,
                                      const CompileOptions& options = {});

}  // namespace v2
}  // namespace yoke
