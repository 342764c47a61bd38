#include "opencl/vkfft.hpp"

#include "base/fail.hpp"

#include <algorithm>
#include <clocale>
#include <mutex>

namespace {

cl_int device_info_for_vkfft(cl_device_id device, cl_device_info name, std::size_t room, void* value,
                             std::size_t* size) {
    const cl_int status = clGetDeviceInfo(device, name, room, value, size);
    if (status == CL_SUCCESS && name == CL_DEVICE_LOCAL_MEM_SIZE) {
        cl_ulong& bytes = *static_cast<cl_ulong*>(value);
        bytes = std::min(bytes, yoke::opencl::vkfft_max_local_bytes);
    }
    return status;
}

/// VkFFT takes a blocking write of its tables for finished, and then uses them on other queues.
cl_int write_and_finish(cl_command_queue queue, cl_mem buffer, cl_bool blocking, std::size_t offset, std::size_t bytes,
                        const void* source, cl_uint count, const cl_event* awaited, cl_event* event) {
    const cl_int status = clEnqueueWriteBuffer(queue, buffer, blocking, offset, bytes, source, count, awaited, event);
    return status == CL_SUCCESS ? clFinish(queue) : status;
}

}  // namespace

#define clEnqueueWriteBuffer write_and_finish  // NOLINT(readability-identifier-naming)
// VkFFT has no setting for how much local memory it uses.
#define clGetDeviceInfo device_info_for_vkfft  // NOLINT(readability-identifier-naming)
// VkFFT would change the whole process's locale while it writes source, and restore it from a string that has been
// freed by then. PlainLocale does that job for one thread.
#define setlocale(category, name) static_cast<char*>(nullptr)  // NOLINT(readability-identifier-naming)
#define VKFFT_BACKEND 3
#include <vkFFT.h>
#undef setlocale
#undef clGetDeviceInfo
#undef clEnqueueWriteBuffer

namespace yoke::opencl {
namespace {

using backend::FftDescription;
using backend::FftKind;

/// Gives this thread the "C" locale for a scope.
class PlainLocale {
public:
    PlainLocale() : plain_{newlocale(LC_ALL_MASK, "C", nullptr)}, previous_{uselocale(plain_)} {}
    ~PlainLocale() {
        uselocale(previous_);
        if (plain_ != nullptr) freelocale(plain_);
    }
    PlainLocale(const PlainLocale&) = delete;
    PlainLocale& operator=(const PlainLocale&) = delete;

private:
    locale_t plain_;
    locale_t previous_;
};

void check(VkFFTResult result, std::string_view doing) {
    const auto message = [&](std::string_view meaning) {
        return fmt::format("VkFFT failed while {}: {} ({})", doing, meaning, static_cast<int>(result));
    };
    switch (result) {
        case VKFFT_SUCCESS: return;
        case VKFFT_ERROR_MALLOC_FAILED:
        case VKFFT_ERROR_FAILED_TO_ALLOCATE: throw OutOfMemory{message("out of memory")};
        case VKFFT_ERROR_UNSUPPORTED_RADIX:
        case VKFFT_ERROR_UNSUPPORTED_FFT_LENGTH:
        case VKFFT_ERROR_UNSUPPORTED_FFT_LENGTH_R2C: throw Unsupported{message("it has no transform of this size")};
        default: throw Error{message("error")};
    }
}

/// VkFFT transforms its `buffer` in place. Its `inputBuffer` is where a transform starts, or where one to real ends.
class Plan final : public backend::FftPlan {
public:
    Plan(cl_context context, cl_device_id device, const FftDescription& fft)
        : context_{context},
          device_{device},
          to_real_{fft.kind == FftKind::to_real},
          inverse_{to_real_ || fft.kind == FftKind::inverse} {
        const PlainLocale locale;
        // It cleans up after its own failure.
        check(initializeVkFFT(&application_, configure(fft)), "planning a transform");
        scratch_bytes_ = scratch_elements(fft) * fft.complex_bytes();
    }

    ~Plan() override { deleteVkFFT(&application_); }

    [[nodiscard]] std::size_t scratch_bytes() const noexcept override { return scratch_bytes_; }

    void run(backend::CommandQueue& queue, const backend::FftEnd& src, const backend::FftEnd& dest,
             backend::Buffer* scratch) override {
        const backend::FftEnd& outer = to_real_ ? dest : src;
        const backend::FftEnd& inner = to_real_ ? src : dest;
        auto* native_queue = static_cast<cl_command_queue>(queue.native());
        VkFFTLaunchParams launch{};
        launch.commandQueue = &native_queue;
        launch.inputBufferOffset = outer.offset;
        launch.bufferOffset = inner.offset;

        const std::scoped_lock lock{mutex_};
        outer_ = static_cast<cl_mem>(outer.buffer->native());
        inner_ = static_cast<cl_mem>(inner.buffer->native());
        scratch_ = scratch != nullptr ? static_cast<cl_mem>(scratch->native()) : nullptr;
        check(VkFFTAppend(&application_, inverse_ ? 1 : -1, &launch), "running a transform");
    }

private:
    VkFFTConfiguration configure(const FftDescription& fft) {
        VkFFTConfiguration config{};
        config.context = &context_;
        config.device = &device_;
        config.FFTdim = fft.rank;
        for (std::size_t axis = 0; axis != backend::max_fft_axes; ++axis) {
            const std::size_t next = std::min(axis + 1, fft.rank);
            config.size[axis] = static_cast<std::uint64_t>(fft.lengths[axis]);
            config.inputBufferStride[axis] = static_cast<std::uint64_t>((to_real_ ? fft.dest : fft.src)[next]);
            config.bufferStride[axis] = static_cast<std::uint64_t>((to_real_ ? fft.src : fft.dest)[next]);
        }
        config.numberBatches = static_cast<std::uint64_t>(fft.batch);
        config.doublePrecision = fft.double_precision;
        config.useUint64 = fft.far;
        config.performR2C = fft.real();
        // Two real rows in one complex transform would share their rounding errors and their NaNs.
        config.disableMergeSequencesR2C = 1;
        config.makeForwardPlanOnly = !inverse_;
        config.makeInversePlanOnly = inverse_;
        config.isInputFormatted = 1;
        config.inverseReturnToInputBuffer = to_real_;
        config.specifyOffsetsAtLaunch = 1;
        config.inputBuffer = &outer_;
        config.buffer = &inner_;
        config.userTempBuffer = 1;
        config.tempBuffer = &scratch_;
        config.tempBufferSize = &claimed_scratch_bytes_;
        return config;
    }

    /// VkFFT does not say how much scratch memory it needs, unless it allocates that itself.
    [[nodiscard]] std::size_t scratch_elements(const FftDescription& fft) const {
        const VkFFTPlan& plan = inverse_ ? *application_.localFFTPlan_inverse : *application_.localFFTPlan;
        const VkFFTConfiguration& config = application_.configuration;
        std::size_t elements = 0;
        for (std::size_t axis = 0; axis != fft.rank; ++axis) {
            if (plan.numAxisUploads[axis] == 1) continue;
            // An axis that takes several passes goes through a copy of the buffer, which Bluestein's method lengthens.
            const auto& sizes = plan.actualFFTSizePerAxis[axis];
            std::size_t lengthened = (sizes[0] + 1) * config.numberBatches;
            for (std::size_t other = 1; other != backend::max_fft_axes; ++other)
                lengthened *= std::max<std::size_t>(sizes[other], 1);
            elements = std::max({elements, config.bufferStride[2] * static_cast<std::size_t>(fft.batch), lengthened});
        }
        return elements;
    }

    // VkFFT keeps the addresses of these, and reads the buffers from there at each launch.
    cl_context context_;
    cl_device_id device_;
    cl_mem outer_ = nullptr;
    cl_mem inner_ = nullptr;
    cl_mem scratch_ = nullptr;
    // From 1.3.3 on VkFFT refuses to plan with too little, which is before the need is known.
    std::uint64_t claimed_scratch_bytes_ = std::uint64_t{1} << 48U;

    bool to_real_;
    bool inverse_;
    std::size_t scratch_bytes_ = 0;
    VkFFTApplication application_{};
    std::mutex mutex_;  // From setting the kernels' arguments through to enqueueing them.
};

}  // namespace

std::unique_ptr<backend::FftPlan> plan_with_vkfft(cl_context context, cl_device_id device, const FftDescription& fft) {
    return std::make_unique<Plan>(context, device, fft);
}

}  // namespace yoke::opencl
