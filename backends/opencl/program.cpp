#include "opencl/program.hpp"

#include "backend/fail.hpp"
#include "opencl/buffer.hpp"

namespace yoke::opencl {

Kernel::Kernel(cl::Kernel kernel, const cl::Device& device) : kernel_{std::move(kernel)} {
    const auto ask = [&]<typename T>(cl_kernel_work_group_info name, T answer) {
        check(kernel_.getWorkGroupInfo(device, name, &answer), "querying a kernel");
        return answer;
    };
    limits_.work_group_size = static_cast<std::int64_t>(ask(CL_KERNEL_WORK_GROUP_SIZE, std::size_t{}));
    limits_.static_local_memory = ask(CL_KERNEL_LOCAL_MEM_SIZE, cl_ulong{});
    const auto required = ask(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, std::array<std::int64_t, 3>{});
    if (required[0] != 0) limits_.required_local_size = required;
}

void Kernel::launch(cl_command_queue queue, const backend::Launch& launch) {
    const std::array global{launch.groups[0] * launch.local[0], launch.groups[1] * launch.local[1],
                            launch.groups[2] * launch.local[2]};
    const cl_uint dimensions = global[2] > 1 ? 3 : (global[1] > 1 ? 2 : 1);
    const std::scoped_lock lock{mutex_};
    cl_uint index = 0;
    const auto set = [&](std::size_t size, const void* value) {
        check(clSetKernelArg(kernel_(), index++, size, value), "setting a kernel's argument");
    };
    for (const backend::Value& value : launch.arguments) {
        if (value.kind == backend::Value::Kind::buffer) {
            cl_mem memory = value.data != nullptr ? value.as<Buffer>().handle()() : nullptr;
            set(sizeof(cl_mem), &memory);
        } else {
            set(value.size, value.data);
        }
    }
    check(clEnqueueNDRangeKernel(queue, kernel_(), dimensions, nullptr, global.data(), launch.local.data(), 0, nullptr,
                                 nullptr),
          "launching a kernel");
}

cl::Kernel create_kernel(const cl::Program& program, const std::string& name) {
    cl_int status = CL_SUCCESS;
    cl::Kernel kernel{program, name.c_str(), &status};
    check(status, "creating a kernel");
    return kernel;
}

std::unique_ptr<backend::Kernel> Program::kernel(const backend::Signature& signature) {
    return std::make_unique<Kernel>(create_kernel(program_, signature.symbol), device_);
}

backend::Symbol Program::symbol(const std::string& name) {
    fail<Unsupported>("OpenCL cannot reach the variable '{}' from the host: pass an array to a CONSTANT parameter", name);
}

}  // namespace yoke::opencl
