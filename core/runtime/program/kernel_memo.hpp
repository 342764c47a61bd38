// Kernels that a context keeps by name.
#pragma once

#include "runtime/context/tenant.hpp"

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

namespace yoke::detail {

class ContextState;
struct LoadedKernel;

class KernelMemo : public Tenant {
public:
    /// Null if there is none.
    [[nodiscard]] std::shared_ptr<LoadedKernel> find(std::string_view key) {
        const std::scoped_lock lock{mutex_};
        const auto found = kernels_.find(key);
        return found == kernels_.end() ? nullptr : found->second;
    }

    void keep(std::string_view key, std::shared_ptr<LoadedKernel> kernel) {
        const std::scoped_lock lock{mutex_};
        kernels_.emplace(key, std::move(kernel));
    }

    void clear() {
        const std::scoped_lock lock{mutex_};
        kernels_.clear();
    }

private:
    std::mutex mutex_;
    std::map<std::string, std::shared_ptr<LoadedKernel>, std::less<>> kernels_;
};

/// Those of `Context::memoize`, which stay for as long as the context does.
struct UsersKernels final : KernelMemo {
    explicit UsersKernels(ContextState& /*context*/) {}
};

/// Those of the built-ins, which a trim drops.
struct OwnKernels final : KernelMemo {
    explicit OwnKernels(ContextState& /*context*/) {}
    void drop_caches() override { clear(); }
};

}  // namespace yoke::detail
