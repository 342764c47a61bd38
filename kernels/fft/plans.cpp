#include "fft/plans.hpp"

#include "base/fail.hpp"
#include "runtime/context/context_state.hpp"
#include "runtime/context/live_contexts.hpp"

#include <algorithm>

namespace yoke::detail {
namespace {

// A plan holds kernels and tables of twiddle factors on the device.
constexpr std::size_t max_plans = 64;

}  // namespace

backend::FftLibrary& FftPlans::library() {
    context_.health().require();
    const std::scoped_lock lock{mutex_};
    if (!library_) library_ = own(context_.driver().open_fft_library());
    if (!library_) fail<Unsupported>("fft: the {} backend has no FFT library", context_.info().backend);
    return *library_;
}

std::shared_ptr<LoadedFft> FftPlans::get(const backend::FftDescription& description) {
    if (auto plan = find(description)) return plan;
    const std::scoped_lock planning{planning_mutex_};
    if (auto plan = find(description)) return plan;
    auto plan = make(description);
    const std::scoped_lock lock{mutex_};
    if (plans_.size() == max_plans) plans_.pop_back();
    plans_.insert(plans_.begin(), plan);
    return plan;
}

void FftPlans::drop_caches() {
    const std::scoped_lock lock{mutex_};
    plans_.clear();
}

std::shared_ptr<LoadedFft> FftPlans::find(const backend::FftDescription& description) {
    const std::scoped_lock lock{mutex_};
    const auto found = std::ranges::find(plans_, description, &LoadedFft::description);
    if (found == plans_.end()) return nullptr;
    std::rotate(plans_.begin(), found, found + 1);
    return plans_.front();
}

std::shared_ptr<LoadedFft> FftPlans::make(const backend::FftDescription& description) {
    auto plan = std::make_unique<LoadedFft>();
    plan->description = description;
    make_with_room(context_, [&] {
        plan->driver = own(context_.health().call_driver([&] { return library().plan(description); }));
    });
    return {plan.release(),
            [&graveyard = context_.graveyard()](LoadedFft* dead) { graveyard.bury(std::unique_ptr<Resource>{dead}); }};
}

}  // namespace yoke::detail
