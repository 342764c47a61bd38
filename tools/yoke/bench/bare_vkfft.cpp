#include "bench/bare_vkfft.hpp"

#include "bench/bare_driver.hpp"

#include <clocale>

// VkFFT calls OpenCL by name, and the command does not link to it.
// NOLINTBEGIN(readability-identifier-naming)
#define clBuildProgram(...) YOKE_BARE("libOpenCL.so.1", clBuildProgram)(__VA_ARGS__)
#define clCreateBuffer(...) YOKE_BARE("libOpenCL.so.1", clCreateBuffer)(__VA_ARGS__)
#define clCreateCommandQueue(...) YOKE_BARE("libOpenCL.so.1", clCreateCommandQueue)(__VA_ARGS__)
#define clCreateKernel(...) YOKE_BARE("libOpenCL.so.1", clCreateKernel)(__VA_ARGS__)
#define clCreateProgramWithBinary(...) YOKE_BARE("libOpenCL.so.1", clCreateProgramWithBinary)(__VA_ARGS__)
#define clCreateProgramWithSource(...) YOKE_BARE("libOpenCL.so.1", clCreateProgramWithSource)(__VA_ARGS__)
#define clEnqueueNDRangeKernel(...) YOKE_BARE("libOpenCL.so.1", clEnqueueNDRangeKernel)(__VA_ARGS__)
#define clEnqueueReadBuffer(...) YOKE_BARE("libOpenCL.so.1", clEnqueueReadBuffer)(__VA_ARGS__)
#define clEnqueueWriteBuffer(...) YOKE_BARE("libOpenCL.so.1", clEnqueueWriteBuffer)(__VA_ARGS__)
#define clFinish(...) YOKE_BARE("libOpenCL.so.1", clFinish)(__VA_ARGS__)
#define clGetDeviceInfo(...) YOKE_BARE("libOpenCL.so.1", clGetDeviceInfo)(__VA_ARGS__)
#define clGetProgramBuildInfo(...) YOKE_BARE("libOpenCL.so.1", clGetProgramBuildInfo)(__VA_ARGS__)
#define clGetProgramInfo(...) YOKE_BARE("libOpenCL.so.1", clGetProgramInfo)(__VA_ARGS__)
#define clReleaseCommandQueue(...) YOKE_BARE("libOpenCL.so.1", clReleaseCommandQueue)(__VA_ARGS__)
#define clReleaseKernel(...) YOKE_BARE("libOpenCL.so.1", clReleaseKernel)(__VA_ARGS__)
#define clReleaseMemObject(...) YOKE_BARE("libOpenCL.so.1", clReleaseMemObject)(__VA_ARGS__)
#define clReleaseProgram(...) YOKE_BARE("libOpenCL.so.1", clReleaseProgram)(__VA_ARGS__)
#define clSetKernelArg(...) YOKE_BARE("libOpenCL.so.1", clSetKernelArg)(__VA_ARGS__)
// The command keeps the "C" locale, and VkFFT would restore it from a string that may have been freed.
#define setlocale(category, name) static_cast<char*>(nullptr)
// NOLINTEND(readability-identifier-naming)
#define VKFFT_BACKEND 3
#include <vkFFT.h>

namespace yoke::tool {
namespace {

void check(VkFFTResult result) {
    if (result != VKFFT_SUCCESS) throw std::runtime_error{"VkFFT failed with error " + std::to_string(result)};
}

/// VkFFT keeps the addresses of the handles.
struct Application {
    cl_context context = nullptr;
    cl_device_id device = nullptr;
    cl_command_queue queue = nullptr;
    cl_mem src = nullptr;
    cl_mem dest = nullptr;
    VkFFTApplication state{};
};

}  // namespace

std::function<void()> plan_bare_vkfft(cl_context context, cl_device_id device, cl_command_queue queue, cl_mem src,
                                      cl_mem dest, int length, int batch) {
    const std::shared_ptr<Application> application{new Application{context, device, queue, src, dest},
                                                   [](Application* dead) {
                                                       deleteVkFFT(&dead->state);
                                                       delete dead;
                                                   }};
    VkFFTConfiguration config{};
    config.context = &application->context;
    config.device = &application->device;
    config.FFTdim = 1;
    config.size[0] = static_cast<std::uint64_t>(length);
    config.numberBatches = static_cast<std::uint64_t>(batch);
    config.makeForwardPlanOnly = 1;
    config.isInputFormatted = 1;
    config.inputBuffer = &application->src;
    config.buffer = &application->dest;
    check(initializeVkFFT(&application->state, config));
    return [application] {
        VkFFTLaunchParams launch{};
        launch.commandQueue = &application->queue;
        check(VkFFTAppend(&application->state, -1, &launch));
    };
}

}  // namespace yoke::tool
