#include <yoke/offline.hpp>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "runtime/device/plugins.hpp"
#include "runtime/program/header_folder.hpp"
#include "runtime/program/view_names.hpp"

#include <algorithm>

namespace yoke {
inline namespace v2 {

using namespace detail;

namespace {

std::unique_ptr<backend::OfflineCompiler> open_offline_compiler(const std::string& architecture) {
    for (const backend::Plugin* plugin : loadable_plugins()) {
        if (plugin->open_offline_compiler == nullptr) continue;
        if (auto compiler = plugin->open_offline_compiler(architecture)) return compiler;
    }
    fail("no installed backend has the architecture '{}'; some that they have are {}", architecture,
         join(offline_architectures(), ", "));
}

}  // namespace

std::vector<std::string> offline_architectures() {
    std::vector<std::string> names;
    for (const backend::Plugin* plugin : loadable_plugins())
        std::ranges::copy(split(plugin->sample_architectures, " "), std::back_inserter(names));
    return names;
}

OfflineBuild compile_offline(const std::string& path, const std::string& architecture, const CompileOptions& options) {
    const CompileRequest request = CompileRequest::for_file(path, options);
    const std::unique_ptr<backend::OfflineCompiler> compiler = open_offline_compiler(architecture);
    const HeaderScan scan{request};
    return compile_with_or_without(with_view_names(request, scan, false), request, [&](const CompileRequest& tried) {
        const HeaderFolder folder{tried, scan, *compiler, true};
        try {
            OfflineBuild built = compiler->compile(folder.source(), folder.empty_folder());
            built.log = folder.with_users_paths(std::move(built.log));
            std::ranges::sort(built.kernels, {}, &KernelResources::name);
            return built;
        } catch (const CompileError& error) {
            throw folder.with_users_paths(error);
        }
    });
}

}  // namespace v2
}  // namespace yoke
