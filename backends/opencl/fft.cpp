#include "opencl/fft.hpp"

#include "base/fail.hpp"
#include "opencl/context.hpp"
#include "opencl/vkfft.hpp"

#include <algorithm>
#include <bit>

namespace yoke::opencl {

#ifdef YOKE_HAVE_VKFFT

namespace {

using backend::FftDescription;
using backend::FftKind;

/// VkFFT has radices up to 13, and pads any other length to less than four times as much for Bluestein's method.
bool needs_bluestein(std::int64_t length) {
    for (const int prime : {2, 3, 5, 7, 11, 13}) {
        while (length % prime == 0) length /= prime;
    }
    return length != 1;
}

std::size_t usable_local_bytes(const Device& device) {
    const cl_ulong bytes = std::min(query<cl_ulong>(device.handle(), CL_DEVICE_LOCAL_MEM_SIZE), vkfft_max_local_bytes);
    // VkFFT leaves a little of NVIDIA's unused.
    return std::bit_floor(bytes - 16);
}

class Library final : public backend::FftLibrary {
public:
    explicit Library(const Context& context) : context_{context}, local_bytes_{usable_local_bytes(context.device())} {}

    [[nodiscard]] bool accepts(const FftDescription& fft) const override {
        // VkFFT leaves the middle axis out of the batch's stride when it pads the slowest for several passes.
        if (fft.rank == 3 && fft.batch > 1 && may_pad_for_several_passes(fft.lengths[2])) return false;
        if (!fft.real()) return true;
        const bool short_rows = row_fits_local_memory(fft);
        // All but the last pass of a transform to real work in place.
        if (fft.kind == FftKind::to_real && fft.keep_src && (fft.rank > 1 || !short_rows)) return false;
        // VkFFT takes a long real row as half as many complex numbers.
        const backend::FftStrides& reals = fft.kind == FftKind::to_real ? fft.dest : fft.src;
        const auto even = [](std::int64_t value) { return value % 2 == 0; };
        return short_rows || (even(fft.lengths[0]) && std::all_of(reals.begin() + 1, reals.end(), even));
    }

    [[nodiscard]] std::unique_ptr<backend::FftPlan> plan(const FftDescription& fft) override {
        return plan_with_vkfft(context_.handle()(), context_.device().handle()(), fft);
    }

private:
    /// For an axis other than the fastest, of which a work-group holds 64 bytes a step.
    [[nodiscard]] bool may_pad_for_several_passes(std::int64_t length) const {
        return needs_bluestein(length) && std::bit_ceil(static_cast<std::size_t>(2 * length - 1)) * 64 > local_bytes_;
    }

    [[nodiscard]] bool row_fits_local_memory(const FftDescription& fft) const {
        const std::int64_t length = fft.lengths[0] * (needs_bluestein(fft.lengths[0]) ? 4 : 1);
        return static_cast<std::size_t>(length) * fft.complex_bytes() <= local_bytes_;
    }

    const Context& context_;
    std::size_t local_bytes_;
};

}  // namespace

std::unique_ptr<backend::FftLibrary> open_fft_library(const Context& context) {
    return std::make_unique<Library>(context);
}

#else

std::unique_ptr<backend::FftLibrary> open_fft_library(const Context& /*context*/) {
    fail<Unsupported>("fft: the OpenCL backend was built without VkFFT: install its header, and build Yoke again");
}

#endif

}  // namespace yoke::opencl
