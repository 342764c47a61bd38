#include "opencl/interop.hpp"

#include "base/fail.hpp"
#include "opencl/buffer.hpp"
#include "opencl/event.hpp"
#include "opencl/queue.hpp"

namespace yoke::opencl {

std::unique_ptr<backend::CommandQueue> Interop::adopt_queue(void* native, bool profiling) {
    if (native == nullptr) fail("cannot adopt a null queue");
    cl::CommandQueue queue{static_cast<cl_command_queue>(native), true};
    if (query<cl::Context>(queue, CL_QUEUE_CONTEXT)() != context_() ||
        query<cl::Device>(queue, CL_QUEUE_DEVICE)() != device_.handle()()) {
        fail("the queue belongs to another context or device");
    }
    const auto properties = query<cl_command_queue_properties>(queue, CL_QUEUE_PROPERTIES);
    if ((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) fail("the queue runs its commands out of order");
    if (profiling && (properties & CL_QUEUE_PROFILING_ENABLE) == 0) fail("the queue was made without profiling");
    return std::make_unique<CommandQueue>(std::move(queue), device_.quirks());
}

std::unique_ptr<backend::Event> Interop::adopt_event(void* native) {
    cl::Event event{static_cast<cl_event>(native), true};
    if (query<cl::Context>(event, CL_EVENT_CONTEXT)() != context_()) fail("the event belongs to another context");
    return std::make_unique<Event>(std::move(event));
}

std::unique_ptr<backend::Buffer> Interop::adopt_buffer(void* native, std::size_t bytes) {
    cl::Buffer memory{static_cast<cl_mem>(native), true};
    if (query<cl::Context>(memory, CL_MEM_CONTEXT)() != context_()) fail("the memory belongs to another context");
    if (query<cl_mem_object_type>(memory, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER) fail("the memory is not a buffer");
    const auto size = query<std::size_t>(memory, CL_MEM_SIZE);
    if (bytes > size) fail("cannot adopt {} bytes of memory that has {}", bytes, size);
    return adopt(std::move(memory), query<cl_bool>(device_.handle(), CL_DEVICE_HOST_UNIFIED_MEMORY) != CL_FALSE);
}

std::unique_ptr<backend::Buffer> Interop::register_host_memory(std::span<std::byte> bytes) {
    // OpenCL has no call to pin memory, but copies any host memory without blocking.
    return std::make_unique<Buffer>(cl::Buffer{}, bytes.data(), nullptr);
}

}  // namespace yoke::opencl
