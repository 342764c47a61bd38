#include "cuda/fft.hpp"

#include "cuda/buffer.hpp"
#include "cuda/cufft.hpp"

#include <array>
#include <mutex>

namespace yoke::cuda {
namespace {

using backend::FftDescription;
using backend::FftKind;

/// Slowest axis first, as cuFFT has them.
using Sizes = std::array<Cufft::Size, backend::max_fft_axes>;

Cufft::Type type_of(const FftDescription& fft) {
    switch (fft.kind) {
        case FftKind::from_real: return fft.double_precision ? Cufft::d2z : Cufft::r2c;
        case FftKind::to_real: return fft.double_precision ? Cufft::z2d : Cufft::c2r;
        default: return fft.double_precision ? Cufft::z2z : Cufft::c2c;
    }
}

/// The extents in memory. The slowest takes no part in addressing, but must cover the data.
Sizes extents_of(const backend::FftStrides& strides, std::size_t rank) {
    Sizes extents{};
    for (std::size_t axis = 0; axis != rank; ++axis) extents[rank - 1 - axis] = strides[axis + 1] / strides[axis];
    return extents;
}

void* address_of(const backend::FftEnd& end) {
    return static_cast<std::byte*>(end.buffer->native()) + end.offset;
}

class Plan final : public backend::FftPlan {
public:
    Plan(CUcontext context, const FftDescription& fft)
        : context_{context},
          sign_{fft.kind == FftKind::inverse || fft.kind == FftKind::to_real ? Cufft::inverse : Cufft::forward} {
        const Current current{context_};
        check_cufft(cufft().Create(&handle_), "creating a plan");
        try {
            make(fft);
        } catch (...) {
            cufft().Destroy(handle_);
            throw;
        }
    }

    ~Plan() override {
        const Current current{context_};
        cufft().Destroy(handle_);
    }

    [[nodiscard]] std::size_t scratch_bytes() const noexcept override { return scratch_bytes_; }

    void run(backend::CommandQueue& queue, const backend::FftEnd& src, const backend::FftEnd& dest,
             backend::Buffer* scratch) override {
        const Current current{context_};
        const std::scoped_lock lock{mutex_};
        auto* const stream = static_cast<CUstream>(queue.native());
        check_cufft(cufft().SetStream(handle_, stream), "choosing a stream");
        if (scratch != nullptr) check_cufft(cufft().SetWorkArea(handle_, scratch->native()), "taking scratch memory");
        const int result = cufft().XtExec(handle_, address_of(src), address_of(dest), sign_);
        // cuFFT has one code for every failed launch. The driver can tell whether the device is lost.
        if (result != 0) check(cu.StreamSynchronize(stream), "running a transform");
        check_cufft(result, "running a transform");
    }

private:
    void make(const FftDescription& fft) {
        Sizes lengths{};
        for (std::size_t axis = 0; axis != fft.rank; ++axis) lengths[fft.rank - 1 - axis] = fft.lengths[axis];
        Sizes src = extents_of(fft.src, fft.rank);
        Sizes dest = extents_of(fft.dest, fft.rank);
        check_cufft(cufft().SetAutoAllocation(handle_, 0), "creating a plan");
        // Without extents it is the basic layout, for which cuFFT has the most kernels.
        check_cufft(cufft().MakePlanMany64(handle_, static_cast<int>(fft.rank), lengths.data(),
                                           fft.dense ? nullptr : src.data(), 1, fft.src[fft.rank],
                                           fft.dense ? nullptr : dest.data(), 1, fft.dest[fft.rank], type_of(fft),
                                           fft.batch, &scratch_bytes_),
                    "planning a transform");
        // Any tables went up on the default stream, which our own streams do not wait for.
        check(cu.StreamSynchronize(nullptr), "planning a transform");
    }

    CUcontext context_;
    Cufft::Sign sign_;
    Cufft::Handle handle_ = 0;
    std::size_t scratch_bytes_ = 0;
    std::mutex mutex_;  // The stream and the work area are the plan's state.
};

class Library final : public backend::FftLibrary {
public:
    explicit Library(CUcontext context) noexcept : context_{context} {}

    [[nodiscard]] bool accepts(const FftDescription& fft) const override {
        return fft.kind != FftKind::to_real || !fft.keep_src;
    }

    [[nodiscard]] std::unique_ptr<backend::FftPlan> plan(const FftDescription& fft) override {
        return std::make_unique<Plan>(context_, fft);
    }

private:
    CUcontext context_;
};

}  // namespace

std::unique_ptr<backend::FftLibrary> open_fft_library(CUcontext context) {
    cufft();
    return std::make_unique<Library>(context);
}

}  // namespace yoke::cuda
