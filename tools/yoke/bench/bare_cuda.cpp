#include "bench/bare_driver.hpp"

#ifdef YOKE_HAVE_CUDA

#include <cuda.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <complex>
#include <optional>

#define CU(name) YOKE_BARE("libcuda.so.1", name)

namespace yoke::tool {
namespace {

constexpr const char* empty_kernel = R"(.version 7.0
.target sm_50
.address_size 64
.visible .entry empty(.param .u64 array, .param .u32 value) { ret; }
)";

void check(int status) {
    if (status != 0) throw std::runtime_error{fmt::format("the CUDA baseline failed with error {}", status)};
}

CUdeviceptr address(const BareMemory& memory) {
    return reinterpret_cast<CUdeviceptr>(memory.get());
}

std::optional<std::string> first_library(std::initializer_list<const char*> names) {
    for (const char* name : names) {
        if (dlopen(name, RTLD_NOW) != nullptr) return name;
    }
    return std::nullopt;
}

/// cuBLAS's matrix sum, declared here so that building does not need its headers.
class Geam {
public:
    explicit Geam(CUstream stream)
        : library_{first_library({"libcublas.so.13", "libcublas.so.12", "/usr/local/cuda/lib64/libcublas.so"})
                       .value_or("")} {
        if (library_.empty()) return;
        check(find_function<int(void**)>(library_, "cublasCreate_v2")(&handle_));
        check(find_function<int(void*, CUstream)>(library_, "cublasSetStream_v2")(handle_, stream));
        real_ = find_function<Function>(library_, "cublasSgeam");
        complex_ = find_function<Function>(library_, "cublasCgeam");
    }

    bool transpose(DType type, void* src, void* dest, int rows, int cols) const {
        if (handle_ == nullptr || (type != dtype<float> && type != dtype<std::complex<float>>)) return false;
        constexpr int transposed = 1;
        const std::complex<float> one = 1;
        const std::complex<float> zero = 0;
        check((type == dtype<float> ? real_ : complex_)(handle_, transposed, transposed, rows, cols, &one, src, cols,
                                                        &zero, src, cols, dest, rows));
        return true;
    }

private:
    using Function = int(void* handle, int op_a, int op_b, int m, int n, const void* alpha, const void* a, int lda,
                         const void* beta, const void* b, int ldb, void* c, int ldc);

    std::string library_;
    void* handle_ = nullptr;
    Function* real_ = nullptr;
    Function* complex_ = nullptr;
};

/// cuFFT's simplest plan, declared here for the same reason.
class Cufft {
public:
    Cufft(CUstream stream, int length, int batch) {
        constexpr int complex_to_complex = 0x29;
        check(find_function<int(int*, int, int, int)>(library_, "cufftPlan1d")(&plan_, length, complex_to_complex,
                                                                               batch));
        check(find_function<int(int, CUstream)>(library_, "cufftSetStream")(plan_, stream));
    }
    ~Cufft() { destroy_(plan_); }
    Cufft(const Cufft&) = delete;
    Cufft& operator=(const Cufft&) = delete;

    void forward(void* src, void* dest) const { check(run_(plan_, src, dest, -1)); }

private:
    std::string library_ = first_library({"libcufft.so.12", "libcufft.so.11", "/usr/local/cuda/lib64/libcufft.so"})
                               .value_or("libcufft.so");
    int (*run_)(int, void*, void*, int) = find_function<int(int, void*, void*, int)>(library_, "cufftExecC2C");
    int (*destroy_)(int) = find_function<int(int)>(library_, "cufftDestroy");
    int plan_ = 0;
};

/// Lives until the process ends, so it releases nothing but memory.
class BareCuda final : public BareDriver {
public:
    explicit BareCuda(int ordinal) {
        CUdevice device = 0;
        CUcontext context = nullptr;
        CUmodule module = nullptr;
        check(CU(cuDeviceGet)(&device, ordinal));
        check(CU(cuDevicePrimaryCtxRetain)(&context, device));
        check(CU(cuCtxSetCurrent)(context));
        check(CU(cuStreamCreate)(&stream_, CU_STREAM_NON_BLOCKING));
        check(CU(cuModuleLoadData)(&module, empty_kernel));
        check(CU(cuModuleGetFunction)(&empty_, module, "empty"));
    }

    [[nodiscard]] std::string name() const override { return "CUDA"; }

    [[nodiscard]] BareMemory allocate(std::size_t bytes) override {
        CUdeviceptr memory = 0;
        check(CU(cuMemAlloc)(&memory, bytes));
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        return {reinterpret_cast<void*>(memory), [memory](void*) { CU(cuMemFree)(memory); }};
    }

    [[nodiscard]] BareMemory allocate_pinned(std::size_t bytes) override {
        void* memory = nullptr;
        check(CU(cuMemHostAlloc)(&memory, bytes, 0));
        return {memory, CU(cuMemFreeHost)};
    }

    void upload(const void* src, const BareMemory& dest, std::size_t bytes) override {
        check(CU(cuMemcpyHtoDAsync)(address(dest), src, bytes, stream_));
    }

    void download(const BareMemory& src, void* dest, std::size_t bytes) override {
        check(CU(cuMemcpyDtoHAsync)(dest, address(src), bytes, stream_));
    }

    void copy(const BareMemory& src, const BareMemory& dest, std::size_t bytes) override {
        check(CU(cuMemcpyDtoDAsync)(address(dest), address(src), bytes, stream_));
    }

    void pack_rows(const BareMemory& src, std::size_t pitch, const BareMemory& dest, bool to_host, std::size_t width,
                   std::size_t rows) override {
        CUDA_MEMCPY2D box{};
        box.srcMemoryType = CU_MEMORYTYPE_DEVICE;
        box.srcDevice = address(src);
        box.srcPitch = pitch;
        box.dstMemoryType = to_host ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
        box.dstHost = dest.get();
        box.dstDevice = address(dest);
        box.dstPitch = box.WidthInBytes = width;
        box.Height = rows;
        check(CU(cuMemcpy2DAsync)(&box, stream_));
    }

    void zero(const BareMemory& dest, std::size_t bytes) override {
        check(CU(cuMemsetD8Async)(address(dest), 0, bytes, stream_));
    }

    void finish() override { check(CU(cuStreamSynchronize)(stream_)); }

    void launch_empty(const BareMemory& array, int count) override {
        auto* const launch = CU(cuLaunchKernel);
        CUdeviceptr pointer = address(array);
        for (int i = 0; i < count; ++i) {
            std::array<void*, 2> arguments{&pointer, &i};
            check(launch(empty_, 1, 1, 1, 32, 1, 1, 0, stream_, arguments.data(), nullptr));
        }
    }

    [[nodiscard]] std::function<void()> plan_fft(const BareMemory& src, const BareMemory& dest, int length,
                                                 int batch) override {
        return [=, plan = std::make_shared<Cufft>(stream_, length, batch)] { plan->forward(src.get(), dest.get()); };
    }

    [[nodiscard]] std::function<void()> capture(void* queue, const std::function<void()>& work) override {
        auto* const stream = static_cast<CUstream>(queue);
        CUgraph graph = nullptr;
        CUgraphExec executable = nullptr;
        check(CU(cuStreamBeginCapture)(stream, CU_STREAM_CAPTURE_MODE_RELAXED));
        work();
        check(CU(cuStreamEndCapture)(stream, &graph));
        check(CU(cuGraphInstantiateWithFlags)(&executable, graph, 0));
        check(CU(cuGraphDestroy)(graph));
        return [stream, kept = std::shared_ptr<CUgraphExec_st>{executable, CU(cuGraphExecDestroy)}] {
            check(CU(cuGraphLaunch)(kept.get(), stream));
        };
    }

    bool transpose(DType dtype, const BareMemory& src, const BareMemory& dest, int rows, int cols) override {
        if (!geam_) geam_ = std::make_unique<Geam>(stream_);
        return geam_->transpose(dtype, src.get(), dest.get(), rows, cols);
    }

private:
    CUstream stream_ = nullptr;
    CUfunction empty_ = nullptr;
    std::unique_ptr<Geam> geam_;
};

}  // namespace

std::unique_ptr<BareDriver> open_bare_cuda(const DeviceInfo& device) {
    // Yoke lists CUDA's devices in the driver's order.
    int ordinal = 0;
    for (const Device& other : devices()) {
        if (other.info().capabilities.native_language != Language::cuda) continue;
        if (other.info().identity == device.identity) return std::make_unique<BareCuda>(ordinal);
        ++ordinal;
    }
    return nullptr;
}

}  // namespace yoke::tool

#else

std::unique_ptr<yoke::tool::BareDriver> yoke::tool::open_bare_cuda(const DeviceInfo& /*device*/) {
    return nullptr;
}

#endif
