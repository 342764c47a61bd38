// Making programs: from the cache, from source, or from a vendor's binary.
#include <yoke/context.hpp>

#include "base/access.hpp"
#include "base/fail.hpp"
#include "base/log.hpp"
#include "base/thread.hpp"
#include "runtime/program/cache_entry.hpp"
#include "runtime/program/disk_cache.hpp"
#include "runtime/program/early_form.hpp"
#include "runtime/program/header_folder.hpp"
#include "runtime/program/header_scan.hpp"
#include "runtime/program/kernel_memo.hpp"
#include "runtime/program/own_kernels.hpp"
#include "runtime/program/program_state.hpp"
#include "runtime/program/source.hpp"
#include "runtime/program/view_names.hpp"
#include "runtime/trace/host_slice.hpp"

#include <algorithm>
#include <chrono>

namespace yoke {
inline namespace v2 {

using namespace detail;

namespace {

Program make_program(const std::shared_ptr<ContextState>& context, backend::Build build) {
    const std::shared_ptr<LoadedProgram> loaded{new LoadedProgram, [&graveyard = context->graveyard()](Resource* dead) {
                                                    graveyard.bury(std::unique_ptr<Resource>{dead});
                                                }};
    loaded->driver = own(std::move(build.program));
    loaded->signatures = std::move(build.binary.kernels);
    loaded->log = std::move(build.binary.log);
    loaded->kernels.resize(loaded->signatures.size());
    return Access::make<Program>(std::make_shared<ProgramState>(ProgramState{context, loaded}));
}

std::optional<backend::Build> load_cached(ContextState& context, const DiskCache& cache, const std::string& key) {
    std::optional<backend::Binary> binary = cache.find(key);
    if (!binary) return std::nullopt;
    try {
        return backend::Build{context.driver().load(*binary), std::move(*binary)};
    } catch (const DeviceLost&) {
        throw;
    } catch (const Error& error) {
        log(Level::warn, "the driver refused a cached program: {}", error.what());
        return std::nullopt;
    }
}

/// A file in the working directory that the compiler might take for a header, and that is none. Empty if none is known.
std::string find_stray_header(const HeaderScan& scan) {
    for (const std::filesystem::path name : scan.names) {
        std::error_code absent;
        const auto is_it = [&](const HeaderScan::File& file) { return equivalent(file.path, name, absent); };
        if (name.is_relative() && is_regular_file(name, absent) && std::ranges::none_of(scan.on_disk, is_it))
            return name;
    }
    return {};
}

/// Some compilers look in the working directory first. Where that could matter, they are given an empty one.
backend::Build compile_apart_from_working_directory(ContextState& context, const HeaderScan& scan,
                                                    const HeaderFolder& folder) {
    backend::Build built;
    const auto compile = [&] { built = context.driver().compile(folder.source()); };
    const auto is_here = [](const std::filesystem::path& name) {
        std::error_code absent;
        return name.is_relative() && is_regular_file(name, absent);
    };
    // A flag's relative path would lose its meaning.
    if (context.shortfalls().searches_working_directory && !scan.flag_names_file &&
        (!scan.sure || std::ranges::any_of(scan.names, is_here))) {
        if (call_in_folder(folder.empty_folder(), compile)) return built;
        if (const std::string stray = find_stray_header(scan); !stray.empty()) {
            throw CompileError{"cannot compile " + folder.source().name,
                               fmt::format("the driver would read {} from the working directory, which is not among "
                                           "the include_dirs: move that file, or work in another folder",
                                           stray)};
        }
    }
    compile();
    return built;
}

backend::Build compile_with_headers(ContextState& context, const CompileRequest& request, const HeaderScan& scan) {
    const HeaderFolder folder{request, scan, context.driver(), scan.finds_any()};
    try {
        backend::Build built = compile_apart_from_working_directory(context, scan, folder);
        built.binary.log = folder.with_users_paths(std::move(built.binary.log));
        return built;
    } catch (const CompileError& error) {
        throw folder.with_users_paths(error);
    }
}

backend::Build build(ContextState& context, const CompileRequest& request, const HeaderScan& scan) {
    const std::string& name = request.source.name;
    HostSlice slice{"compile", "compile " + name};
    const DiskCache cache;
    const bool cacheable = cache.enabled() && scan.sure;
    const std::optional<CompileRequest> with_views = with_view_names(request, scan, context.settings().guard_mode);
    const std::string key = cache_key(with_views ? with_views->source : request.source, scan.digest, context.info(),
                                      context.driver().compiler_identity());
    std::optional<backend::Build> cached = cacheable ? load_cached(context, cache, key) : std::nullopt;
    slice.note("cached", cached.has_value());
    if (cached) {
        log(Level::debug, "{}: loaded from the cache", name);
        return std::move(*cached);
    }

    const auto start = std::chrono::steady_clock::now();
    backend::Build fresh = compile_with_or_without(
        with_views, request, [&](const CompileRequest& tried) { return compile_with_headers(context, tried, scan); });
    const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;
    log(Level::debug, "{}: compiled in {:.0f} ms", name, elapsed.count());
    if (!fresh.binary.log.empty()) log(Level::info, "{}: {}", name, fresh.binary.log);
    // A header may have been saved while the compiler ran.
    if (cacheable && HeaderScan{request}.digest == scan.digest) cache.store(key, fresh.binary);
    return fresh;
}

Program compile_program(const std::shared_ptr<ContextState>& context, const CompileRequest& request) {
    context->collect_dead();
    const HeaderScan scan{request};
    Program program =
        make_program(context, context->health().call_driver([&] { return build(*context, request, scan); }));
    if (context->driver().starts_kernels_early() && request.source.language == Language::portable && scan.sure) {
        Origin& origin = Access::state(program).loaded->origin.emplace(Origin{request, scan.digest});
        std::erase_if(origin.request.headers, [](const auto& each) { return each.first.starts_with("yoke/device/"); });
    }
    return program;
}

std::shared_ptr<LoadedKernel> compile_early_form(const KernelState& kernel, const Origin& origin) {
    CompileRequest request = origin.request;
    request.headers.merge(CompileRequest{"", {}}.headers);
    const HeaderScan scan{request};
    // With a header that has been edited since, it would be another kernel.
    if (scan.digest != origin.digest) return nullptr;
    request.source.early_form_of = kernel.loaded->info.name;
    request.source.early_group_size = kernel.loaded->signature->required_group_size;
    try {
        ContextState& context = *kernel.context;
        const Program program =
            make_program(kernel.context, context.health().call_driver([&] { return build(context, request, scan); }));
        const std::vector<std::string> names = program.kernel_names();
        return names.empty() ? nullptr : Access::state(program.kernel(names.front())).loaded;
    } catch (const CompileError& error) {
        log(Level::debug, "kernel {} has no early form: {}", kernel.loaded->info.name, error.what());
        return nullptr;
    }
}

Kernel handle_to(const std::shared_ptr<ContextState>& context, std::shared_ptr<LoadedKernel> loaded) {
    return Access::make<Kernel>(std::make_shared<KernelState>(KernelState{context, std::move(loaded)}));
}

Kernel find_or_build(const std::shared_ptr<ContextState>& context, KernelMemo& memo, std::string_view key,
                     const std::function<Kernel()>& build) {
    context->health().require();
    if (std::shared_ptr<LoadedKernel> known = memo.find(key)) return handle_to(context, std::move(known));
    if (!build) fail("memoize has no kernel under '{}', and got an empty function to build one", key);
    Kernel kernel = build();
    const KernelState& built = Access::state(kernel);
    if (built.context != context) throw InvalidArgument{"a context can memoize only its own kernels"};
    memo.keep(key, built.loaded);
    return kernel;
}

}  // namespace

Program Context::compile(std::string_view source, const CompileOptions& options) const {
    return compile_program(state_.pointer(), {source, options});
}

Program Context::compile_file(const std::string& path, const CompileOptions& options) const {
    return compile_program(state_.pointer(), CompileRequest::for_file(path, options));
}

Program Context::load(std::span<const std::byte> binary) const {
    const std::string_view image{reinterpret_cast<const char*>(binary.data()), binary.size()};
    state_->collect_dead();
    return make_program(state_.pointer(), state_->health().call_driver([&] { return state_->driver().import(image); }));
}

Kernel Context::memoize(std::string_view key, const std::function<Kernel()>& build) const {
    return find_or_build(state_.pointer(), state_->tenant<UsersKernels>(), key, build);
}

}  // namespace v2
}  // namespace yoke

namespace yoke::detail {

Kernel own_kernel(const Context& context, std::string_view key, const std::function<Kernel()>& build) {
    return find_or_build(Access::shared(context), Access::state(context).tenant<OwnKernels>(), key, [&] {
        Kernel kernel = build();
        Access::state(kernel).loaded->is_built_in = true;
        return kernel;
    });
}

backend::Kernel* early_form_of(const Kernel& handle) {
    const KernelState& kernel = Access::state(handle);
    LoadedProgram& program = *kernel.loaded->program;
    if (!program.origin) return nullptr;
    const std::scoped_lock lock{program.early_forms_mutex};
    const std::string& symbol = kernel.loaded->signature->symbol;
    if (!program.early_forms.contains(symbol))
        program.early_forms.emplace(symbol, compile_early_form(kernel, *program.origin));
    const std::shared_ptr<LoadedKernel>& form = program.early_forms.at(symbol);
    return form ? form->driver : nullptr;
}

bool is_guarded(const Context& context) noexcept {
    return Access::state(context).settings().guard_mode;
}

WeakKernel::WeakKernel(const Kernel& kernel) : loaded_{Access::state(kernel).loaded} {}

std::optional<Kernel> WeakKernel::lock(const Context& context) const {
    std::shared_ptr<LoadedKernel> loaded = loaded_.lock();
    return loaded ? std::optional{handle_to(Access::shared(context), std::move(loaded))} : std::nullopt;
}

std::optional<Kernel> build_if_it_fits(const DeviceInfo& device, const std::function<Kernel()>& build) {
    try {
        const Kernel kernel = build();
        if (kernel.info().local_memory <= device.limits.local_memory && !limit_below_required_group(kernel))
            return kernel;
        log(Level::info, "the stored winner for {} does not fit {}", kernel.info().name, device.name);
    } catch (const CompileError& error) {
        log(Level::info, "a stored winner does not compile for {}: {}", device.name, error.what());
    }
    return std::nullopt;
}

std::optional<std::int64_t> limit_below_required_group(const Kernel& kernel) noexcept {
    const backend::KernelLimits& limits = Access::state(kernel).loaded->limits;
    const auto& required = limits.required_local_size;
    const bool fits = !required || !limits.work_group_size_is_exact || (*required)[0] <= limits.work_group_size;
    return fits ? std::nullopt : std::optional{limits.work_group_size};
}

}  // namespace yoke::detail
