// The FFT plans of one context.
#pragma once

#include "backend/fft.hpp"
#include "runtime/context/resource.hpp"
#include "runtime/context/tenant.hpp"
#include "runtime/device/process.hpp"

#include <memory>
#include <mutex>
#include <vector>

namespace yoke::detail {

class ContextState;

struct LoadedFft : Resource {
    backend::FftDescription description;
    DriverPtr<backend::FftPlan> driver;
};

/// Keeps the plans that were used last. One that drops out goes to the graveyard, as work may still use it.
class FftPlans final : public Tenant {
public:
    explicit FftPlans(ContextState& context) noexcept : context_{context} {}

    /// Opens it at the first call. Throws Unsupported.
    [[nodiscard]] backend::FftLibrary& library();

    /// Makes the plan if need be. The handle must not outlive the context.
    [[nodiscard]] std::shared_ptr<LoadedFft> get(const backend::FftDescription& description);

private:
    void drop_caches() override;
    [[nodiscard]] std::shared_ptr<LoadedFft> find(const backend::FftDescription& description);
    [[nodiscard]] std::shared_ptr<LoadedFft> make(const backend::FftDescription& description);

    ContextState& context_;
    std::mutex planning_mutex_;  // Held while a plan is made, which must not hold up those that exist.
    std::mutex mutex_;
    DriverPtr<backend::FftLibrary> library_;
    std::vector<std::shared_ptr<LoadedFft>> plans_;  // The most recently used first.
};

}  // namespace yoke::detail
