// Making programs: from the cache, from source, or from a vendor's binary.
#include <yoke/context.hpp>

#include "program/cache_entry.hpp"
#include "program/disk_cache.hpp"
#include "program/program_state.hpp"
#include "program/source.hpp"
#include "support/access.hpp"
#include "support/log.hpp"
#include "trace/host_slice.hpp"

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

backend::Build build(ContextState& context, const GatheredSource& gathered) {
    const std::string& name = gathered.source.files.front().name;
    HostSlice slice{"compile", "compile " + name};
    const DiskCache cache;
    const bool cacheable = cache.enabled() && gathered.complete;
    const std::string key = cache_key(gathered.source, context.info(), context.driver().compiler_identity());
    std::optional<backend::Build> cached = cacheable ? load_cached(context, cache, key) : std::nullopt;
    slice.note("cached", cached.has_value());
    if (cached) {
        log(Level::debug, "{}: loaded from the cache", name);
        return std::move(*cached);
    }

    const auto start = std::chrono::steady_clock::now();
    backend::Build fresh = context.driver().compile(gathered.source);
    const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;
    log(Level::debug, "{}: compiled in {:.0f} ms", name, elapsed.count());
    if (!fresh.binary.log.empty()) log(Level::info, "{}: {}", name, fresh.binary.log);
    if (cacheable) cache.store(key, fresh.binary);
    return fresh;
}

}  // namespace

Program Context::compile(std::string_view source, const CompileOptions& options) const {
    const GatheredSource gathered = gather_source(source, options);
    state_->collect_dead();
    return make_program(state_.pointer(), state_->health().guard([&] { return build(*state_, gathered); }));
}

Program Context::load(std::span<const std::byte> binary) const {
    const std::string_view image{reinterpret_cast<const char*>(binary.data()), binary.size()};
    state_->collect_dead();
    return make_program(state_.pointer(), state_->health().guard([&] { return state_->driver().import(image); }));
}

Kernel Context::memoize(std::string_view key, const std::function<Kernel()>& build) const {
    if (std::shared_ptr<LoadedKernel> known = state_->find_memoized(key)) {
        return Access::make<Kernel>(std::make_shared<KernelState>(KernelState{state_.pointer(), std::move(known)}));
    }
    Kernel kernel = build();
    const KernelState& built = Access::state(kernel);
    if (built.context != state_.pointer()) throw InvalidArgument{"a context can memoize only its own kernels"};
    state_->memoize(key, built.loaded);
    return kernel;
}

}  // namespace v2
}  // namespace yoke
