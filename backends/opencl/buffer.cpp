#include "opencl/buffer.hpp"

#include "opencl/context.hpp"

namespace yoke::opencl {
namespace {

void check_allocation(cl_int status) {
    const bool exhausted = status == CL_OUT_OF_RESOURCES || status == CL_MAP_FAILURE;
    check(exhausted ? CL_MEM_OBJECT_ALLOCATION_FAILURE : status, "allocating memory");
}

cl::Buffer create(const Context& context, cl_mem_flags flags, std::size_t bytes) {
    cl_int status = CL_SUCCESS;
    cl::Buffer memory{context.handle(), flags, bytes, nullptr, &status};
    check_allocation(status);
    return memory;
}

std::unique_ptr<Buffer> allocate_device(const Context& context, std::size_t bytes) {
    cl::Buffer memory = create(context, CL_MEM_READ_WRITE, bytes);
    if (!context.device().is_cpu()) {
        // A GPU driver allocates at first use, when a failure could no longer be met by trimming the pool.
        const char byte = 0;
        check_allocation(context.service_queue().enqueueWriteBuffer(memory, CL_TRUE, 0, 1, &byte));
    }
    return std::make_unique<Buffer>(std::move(memory), nullptr, nullptr);
}

/// OpenCL pins memory only as a buffer that stays mapped. Commands get the pointer, never the buffer.
std::unique_ptr<Buffer> allocate_pinned(const Context& context, std::size_t bytes) {
    const cl::Buffer memory = create(context, CL_MEM_ALLOC_HOST_PTR, bytes);
    const cl::CommandQueue& queue = context.service_queue();
    cl_int status = CL_SUCCESS;
    void* host =
        queue.enqueueMapBuffer(memory, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, nullptr, nullptr, &status);
    check_allocation(status);
    return std::make_unique<Buffer>(cl::Buffer{}, host, [&queue, memory, host] {
        queue.enqueueUnmapMemObject(memory, host);
        queue.finish();
    });
}

}  // namespace

Buffer::~Buffer() {
    memory_ = cl::Buffer{};
    if (release_) release_();
}

std::unique_ptr<Buffer> allocate(const Context& context, Memory memory, std::size_t bytes) {
    return memory == Memory::pinned ? allocate_pinned(context, bytes) : allocate_device(context, bytes);
}

}  // namespace yoke::opencl
