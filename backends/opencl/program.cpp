#include "opencl/program.hpp"

#include "base/fail.hpp"
#include "opencl/buffer.hpp"
#include "opencl/image.hpp"

#include <sstream>

namespace yoke::opencl {

Kernel::Kernel(cl::Kernel kernel, const backend::Signature& signature, const Device& device)
    : kernel_{std::move(kernel)}, symbol_{signature.symbol}, parameters_{signature.parameters} {
    const auto ask = [&]<typename T>(cl_kernel_work_group_info name, T answer) {
        check(kernel_.getWorkGroupInfo(device.handle(), name, &answer), "querying a kernel");
        return answer;
    };
    limits_.work_group_size = static_cast<std::int64_t>(ask(CL_KERNEL_WORK_GROUP_SIZE, std::size_t{}));
    limits_.static_local_memory = ask(CL_KERNEL_LOCAL_MEM_SIZE, cl_ulong{});
    const auto required = ask(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, std::array<std::int64_t, 3>{});
    if (required[0] != 0) limits_.required_local_size = required;
    limits_.work_group_size_is_exact = !device.quirks().understates_work_group_size;
}

void Kernel::set_arguments(std::span<const backend::Value> arguments) {
    cl_uint index = 0;
    const auto set = [&](std::size_t size, const void* value) {
        check(clSetKernelArg(kernel_(), index++, size, value), "setting a kernel's argument");
    };
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const backend::Value& value = arguments[i];
        if (value.kind == backend::Value::Kind::buffer) {
            cl_mem memory = value.data != nullptr ? value.as<Buffer>().handle()() : nullptr;
            set(sizeof(cl_mem), &memory);
        } else if (value.kind == backend::Value::Kind::image) {
            cl_mem memory = value.as<Image>().memory();
            cl_sampler sampler = value.as<Image>().sampler();
            set(sizeof(cl_mem), &memory);
            if (parameters_[i].with_sampler) set(sizeof(cl_sampler), &sampler);
        } else {
            set(value.size, value.data);
        }
    }
}

std::unique_ptr<backend::Kernel> Kernel::with_arguments(const backend::Launch& launch) const {
    // clCloneKernel needs OpenCL 2.1.
    const cl::Program program{query<cl_program>(kernel_, CL_KERNEL_PROGRAM), true};
    auto copy = std::make_unique<Kernel>(create_kernel(program, symbol_), *this);
    copy->set_arguments(launch.arguments);
    return copy;
}

void Kernel::launch(cl_command_queue queue, const backend::Launch& launch) {
    const std::array global{launch.groups[0] * launch.local[0], launch.groups[1] * launch.local[1],
                            launch.groups[2] * launch.local[2]};
    const cl_uint dimensions = global[2] > 1 ? 3 : (global[1] > 1 ? 2 : 1);
    // Only setting arguments is unsafe between threads, and a recorded launch sets none.
    std::unique_lock lock{mutex_, std::defer_lock};
    if (!launch.arguments.empty()) lock.lock();
    set_arguments(launch.arguments);
    const cl_int status = clEnqueueNDRangeKernel(queue, kernel_(), dimensions, nullptr, global.data(),
                                                 launch.local.data(), 0, nullptr, nullptr);
    const auto items = static_cast<std::int64_t>(launch.local[0] * launch.local[1] * launch.local[2]);
    if ((status == CL_OUT_OF_RESOURCES || status == CL_INVALID_WORK_GROUP_SIZE) && items > limits_.work_group_size) {
        fail("kernel {}: a work-group has {} work-items, and the limit for this kernel is lower, but at least {}",
             query<std::string>(kernel_, CL_KERNEL_FUNCTION_NAME), items, limits_.work_group_size);
    }
    check(status, "launching a kernel");
}

std::vector<std::string> kernel_names(const cl::Program& program) {
    std::vector<std::string> names;
    // NVIDIA's driver crashes when it is asked for an empty list.
    if (query<std::size_t>(program, CL_PROGRAM_NUM_KERNELS) == 0) return names;
    std::istringstream list{query<std::string>(program, CL_PROGRAM_KERNEL_NAMES)};
    for (std::string name; std::getline(list, name, ';');) names.push_back(name);
    return names;
}

cl::Kernel create_kernel(const cl::Program& program, const std::string& name) {
    cl_int status = CL_SUCCESS;
    cl::Kernel kernel{program, name.c_str(), &status};
    check(status, "creating a kernel");
    return kernel;
}

std::unique_ptr<backend::Kernel> Program::kernel(const backend::Signature& signature) {
    return std::make_unique<Kernel>(create_kernel(program_, signature.symbol), signature, device_);
}

backend::Symbol Program::symbol(const std::string& name) {
    fail<Unsupported>("OpenCL cannot reach the variable '{}' from the host: pass an array to a CONSTANT parameter",
                      name);
}

}  // namespace yoke::opencl
