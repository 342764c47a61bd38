#include "bench/bare_driver.hpp"

#ifdef YOKE_HAVE_OPENCL

#include "bench/bare_vkfft.hpp"

#include <yoke/error.hpp>

#include <fmt/core.h>

#include <array>
#include <span>

#define CL(name) YOKE_BARE("libOpenCL.so.1", name)

namespace yoke::tool {
namespace {

void check(cl_int status) {
    if (status != CL_SUCCESS) throw std::runtime_error{fmt::format("the OpenCL baseline failed with error {}", status)};
}

/// Calls a function that reports its status through a last argument.
template <typename Function, typename... Arguments>
auto create(Function* function, Arguments... arguments) {
    cl_int status = CL_SUCCESS;
    const auto object = function(arguments..., &status);
    check(status);
    return object;
}

cl_mem handle(const BareMemory& memory) {
    return static_cast<cl_mem>(memory.get());
}

/// The first device with this one's name.
cl_device_id find_device(const DeviceInfo& wanted) {
    constexpr cl_uint most = 64;
    std::array<cl_platform_id, most> platforms{};
    cl_uint platform_count = 0;
    check(CL(clGetPlatformIDs)(most, platforms.data(), &platform_count));
    for (cl_platform_id platform : std::span{platforms}.first(std::min(platform_count, most))) {
        std::array<cl_device_id, most> devices{};
        cl_uint count = 0;
        CL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, most, devices.data(), &count);
        for (cl_device_id device : std::span{devices}.first(std::min(count, most))) {
            std::array<char, 1024> name{};
            CL(clGetDeviceInfo)(device, CL_DEVICE_NAME, name.size() - 1, name.data(), nullptr);
            if (std::string_view{name.data()}.find(wanted.name) != std::string_view::npos) return device;
        }
    }
    throw std::runtime_error{fmt::format("there is no baseline for {}", wanted.name)};
}

/// Lives until the process ends, so it releases nothing but memory.
class BareOpenCl final : public BareDriver {
public:
    explicit BareOpenCl(cl_device_id device)
        : device_{device},
          context_{create(CL(clCreateContext), nullptr, 1U, &device, nullptr, nullptr)},
          queue_{create(CL(clCreateCommandQueue), context_, device, 0U)} {
        const char* source = "kernel void empty(global float* array, int value) {}";
        cl_program program = create(CL(clCreateProgramWithSource), context_, 1U, &source, nullptr);
        check(CL(clBuildProgram)(program, 1, &device, "", nullptr, nullptr));
        empty_ = create(CL(clCreateKernel), program, "empty");
    }

    [[nodiscard]] std::string name() const override { return "OpenCL"; }

    [[nodiscard]] BareMemory allocate(std::size_t bytes) override {
        return {create(CL(clCreateBuffer), context_, cl_mem_flags{CL_MEM_READ_WRITE}, bytes, nullptr),
                CL(clReleaseMemObject)};
    }

    [[nodiscard]] BareMemory allocate_pinned(std::size_t bytes) override {
        cl_mem buffer = create(CL(clCreateBuffer), context_, cl_mem_flags{CL_MEM_ALLOC_HOST_PTR}, bytes, nullptr);
        void* host = create(CL(clEnqueueMapBuffer), queue_, buffer, cl_bool{CL_TRUE},
                            cl_map_flags{CL_MAP_READ | CL_MAP_WRITE}, 0U, bytes, 0U, nullptr, nullptr);
        return {host, [queue = queue_, buffer](void* mapped) {
                    CL(clEnqueueUnmapMemObject)(queue, buffer, mapped, 0, nullptr, nullptr);
                    CL(clFinish)(queue);
                    CL(clReleaseMemObject)(buffer);
                }};
    }

    void upload(const void* src, const BareMemory& dest, std::size_t bytes) override {
        check(CL(clEnqueueWriteBuffer)(queue_, handle(dest), CL_FALSE, 0, bytes, src, 0, nullptr, nullptr));
    }

    void download(const BareMemory& src, void* dest, std::size_t bytes) override {
        check(CL(clEnqueueReadBuffer)(queue_, handle(src), CL_FALSE, 0, bytes, dest, 0, nullptr, nullptr));
    }

    void copy(const BareMemory& src, const BareMemory& dest, std::size_t bytes) override {
        check(CL(clEnqueueCopyBuffer)(queue_, handle(src), handle(dest), 0, 0, bytes, 0, nullptr, nullptr));
    }

    void pack_rows(const BareMemory& src, std::size_t pitch, const BareMemory& dest, bool to_host, std::size_t width,
                   std::size_t rows) override {
        const std::array<std::size_t, 3> start{};
        const std::array<std::size_t, 3> box{width, rows, 1};
        check(to_host ? CL(clEnqueueReadBufferRect)(queue_, handle(src), CL_FALSE, start.data(), start.data(),
                                                    box.data(), pitch, 0, width, 0, dest.get(), 0, nullptr, nullptr)
                      : CL(clEnqueueCopyBufferRect)(queue_, handle(src), handle(dest), start.data(), start.data(),
                                                    box.data(), pitch, 0, width, 0, 0, nullptr, nullptr));
    }

    void zero(const BareMemory& dest, std::size_t bytes) override {
        const cl_uint4 zeros{};
        check(CL(clEnqueueFillBuffer)(queue_, handle(dest), &zeros, sizeof zeros, 0, bytes, 0, nullptr, nullptr));
    }

    void finish() override { check(CL(clFinish)(queue_)); }

    void launch_empty(const BareMemory& array, int count) override {
        auto* const set_argument = CL(clSetKernelArg);
        auto* const launch = CL(clEnqueueNDRangeKernel);
        cl_mem buffer = handle(array);
        const std::size_t items = 32;
        for (int i = 0; i < count; ++i) {
            check(set_argument(empty_, 0, sizeof(cl_mem), &buffer));
            check(set_argument(empty_, 1, sizeof i, &i));
            check(launch(queue_, empty_, 1, nullptr, &items, &items, 0, nullptr, nullptr));
        }
    }

    [[nodiscard]] std::function<void()> plan_fft([[maybe_unused]] const BareMemory& src,
                                                 [[maybe_unused]] const BareMemory& dest, [[maybe_unused]] int length,
                                                 [[maybe_unused]] int batch) override {
#ifdef YOKE_HAVE_VKFFT
        return plan_bare_vkfft(context_, device_, queue_, handle(src), handle(dest), length, batch);
#else
        throw Unsupported{"the baseline was built without VkFFT"};
#endif
    }

private:
    cl_device_id device_;
    cl_context context_;
    cl_command_queue queue_;
    cl_kernel empty_ = nullptr;
};

}  // namespace

std::unique_ptr<BareDriver> open_bare_opencl(const DeviceInfo& device) {
    return std::make_unique<BareOpenCl>(find_device(device));
}

}  // namespace yoke::tool

#else

std::unique_ptr<yoke::tool::BareDriver> yoke::tool::open_bare_opencl(const DeviceInfo& /*device*/) {
    throw std::runtime_error{"there is no OpenCL baseline, as this command was built without OpenCL"};
}

#endif
