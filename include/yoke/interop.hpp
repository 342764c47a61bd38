// Sharing objects with code that calls CUDA or OpenCL itself.
//
// A native handle is the driver's own, as a void*. Yoke retains an OpenCL object that it adopts. A CUDA object stays
// the caller's, and must outlive every Yoke handle that comes from it.
#pragma once

#include <yoke/api.hpp>
#include <yoke/buffer.hpp>
#include <yoke/context.hpp>
#include <yoke/device.hpp>
#include <yoke/event.hpp>
#include <yoke/queue.hpp>

#include <cstddef>
#include <memory>
#include <span>

namespace yoke {
inline namespace v2 {

/// A CUcontext or a cl_context. Like the others, it is valid for as long as the Yoke handle.
YOKE_API void* native_handle(const Context& context);

/// A CUstream or a cl_command_queue.
YOKE_API void* native_handle(const CommandQueue& queue);

/// A CUevent or a cl_event.
YOKE_API void* native_handle(const Event& event);

/// A CUDA device pointer or a cl_mem; for host memory, its address; null if the buffer is empty.
/// Waits for any work of the memory's previous owner. Native work on it is then as safe from the buffer's death as
/// Yoke's own, provided that it runs on one of the context's queues.
YOKE_API void* native_handle(const Buffer& buffer);

/// Throws InvalidArgument if the context is not for this device.
YOKE_API Context adopt_context(const Device& device, void* native);

/// On CUDA, null is the default stream. Throws InvalidArgument if the queue is another context's or out of order.
YOKE_API CommandQueue adopt_queue(const Context& context, void* native, const QueueOptions& options = {});

/// The event must have been recorded, and on OpenCL its queue flushed. Throws InvalidArgument.
YOKE_API Event adopt_event(const Context& context, void* native);

/// Device memory that others allocated. It may overlap other buffers.
/// After the last handle dies and its work ends, a later `finish`, adoption or registration lets go of `owner`, and
/// `trim` always does. It must not hold a Yoke handle, or the context never dies. With no owner, the last handle waits.
/// Throws InvalidArgument if there are not so many bytes.
YOKE_API Buffer adopt_buffer(const Context& context, void* native, std::size_t bytes, std::shared_ptr<void> owner = {});

/// Makes the caller's host memory `Memory::pinned`, so that copies need not wait. `owner` is as for `adopt_buffer`.
/// OpenCL cannot pin it, so there copies run at the driver's own speed. Throws InvalidArgument or OutOfMemory.
YOKE_API Buffer register_host_memory(const Context& context, std::span<std::byte> bytes,
                                     std::shared_ptr<void> owner = {});

}  // namespace v2
}  // namespace yoke
