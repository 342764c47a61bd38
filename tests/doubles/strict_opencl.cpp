// Loaded before the OpenCL backend, it stands in front of the real driver and takes the liberties that the
// specification allows a GPU's:
//
// - A blocking write reads its source, but lands only when its queue is finished.
// - An event that polls as complete has made nothing visible until it is waited for.
// - A kernel's arguments may have no more than CL_DEVICE_MAX_PARAMETER_SIZE bytes, which is the least allowed.
//
// It also does what NVIDIA's can: even after clFinish, a marker is running, and so has no time, until it has been
// polled once or waited for.
#define CL_TARGET_OPENCL_VERSION 300
#include "doubles/strict_opencl.hpp"

#include "doubles/real_opencl.hpp"

#include <map>
#include <mutex>
#include <set>
#include <vector>

namespace {

constexpr std::size_t most_argument_bytes = 1024;

struct Write {
    cl_command_queue queue;
    cl_mem buffer;
    std::size_t offset;
    std::vector<char> bytes;
};

struct State {
    std::mutex mutex;
    std::vector<Write> writes;
    std::set<cl_event> only_polled;
    std::set<cl_event> lagging;
    std::map<cl_kernel, std::map<cl_uint, std::size_t>> argument_bytes;
};

State& state() {
    static auto* const instance = new State;
    return *instance;
}

/// Those of one queue, or with null of all.
void land_writes(cl_command_queue queue) {
    const std::scoped_lock lock{state().mutex};
    std::erase_if(state().writes, [&](const Write& write) {
        if (queue != nullptr && write.queue != queue) return false;
        REAL(clEnqueueWriteBuffer)
        (write.queue, write.buffer, CL_TRUE, write.offset, write.bytes.size(), write.bytes.data(), 0, nullptr, nullptr);
        clReleaseMemObject(write.buffer);
        return true;
    });
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

void strict_opencl_land_writes() {
    land_writes(nullptr);
}

std::size_t strict_opencl_events_only_polled() {
    const std::scoped_lock lock{state().mutex};
    return state().only_polled.size();
}

YOKE_API cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, std::size_t room, void* value,
                                std::size_t* size) {
    const cl_int status = REAL(clGetDeviceInfo)(device, name, room, value, size);
    if (value != nullptr && name == CL_DEVICE_TYPE) *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_GPU;
    if (value != nullptr && name == CL_DEVICE_MAX_PARAMETER_SIZE)
        *static_cast<std::size_t*>(value) = most_argument_bytes;
    return status;
}

YOKE_API cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, std::size_t offset,
                                     std::size_t bytes, const void* source, cl_uint count, const cl_event* awaited,
                                     cl_event* event) {
    if (blocking == CL_FALSE || event != nullptr) {
        return REAL(clEnqueueWriteBuffer)(queue, buffer, blocking, offset, bytes, source, count, awaited, event);
    }
    const auto* const first = static_cast<const char*>(source);
    const std::scoped_lock lock{state().mutex};
    state().writes.push_back({queue, buffer, offset, {first, first + bytes}});
    return clRetainMemObject(buffer);
}

YOKE_API cl_int clFinish(cl_command_queue queue) {
    land_writes(queue);
    return REAL(clFinish)(queue);
}

YOKE_API cl_int clGetEventInfo(cl_event event, cl_event_info name, std::size_t room, void* value, std::size_t* size) {
    const cl_int status = REAL(clGetEventInfo)(event, name, room, value, size);
    const std::scoped_lock lock{state().mutex};
    if (name != CL_EVENT_COMMAND_EXECUTION_STATUS || *static_cast<cl_int*>(value) != CL_COMPLETE) return status;
    if (state().lagging.erase(event) != 0) {
        *static_cast<cl_int*>(value) = CL_RUNNING;
    } else {
        state().only_polled.insert(event);
    }
    return status;
}

YOKE_API cl_int clWaitForEvents(cl_uint count, const cl_event* events) {
    const cl_int status = REAL(clWaitForEvents)(count, events);
    const std::scoped_lock lock{state().mutex};
    for (cl_uint i = 0; i != count; ++i) {
        state().only_polled.erase(events[i]);
        state().lagging.erase(events[i]);
    }
    return status;
}

YOKE_API cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint count, const cl_event* awaited,
                                            cl_event* event) {
    const cl_int status = REAL(clEnqueueMarkerWithWaitList)(queue, count, awaited, event);
    const std::scoped_lock lock{state().mutex};
    state().lagging.insert(*event);
    return status;
}

YOKE_API cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, std::size_t room, void* value,
                                        std::size_t* size) {
    const std::scoped_lock lock{state().mutex};
    if (state().lagging.contains(event)) return CL_PROFILING_INFO_NOT_AVAILABLE;
    return REAL(clGetEventProfilingInfo)(event, name, room, value, size);
}

YOKE_API cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, std::size_t bytes, const void* value) {
    const std::scoped_lock lock{state().mutex};
    state().argument_bytes[kernel][index] = bytes;
    std::size_t total = 0;
    for (const auto& [position, size] : state().argument_bytes[kernel]) total += size;
    return total > most_argument_bytes ? CL_OUT_OF_RESOURCES : REAL(clSetKernelArg)(kernel, index, bytes, value);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
