#include "opencl/event.hpp"

#include <thread>

namespace yoke::opencl {

void Event::wait() {
    check_work(event_.wait(), "waiting for an event");
}

bool Event::done() {
    cl_int state = CL_QUEUED;
    check_work(event_.getInfo(CL_EVENT_COMMAND_EXECUTION_STATUS, &state), "polling an event");
    check_work(state, "running a command");
    // Polling is no synchronisation point: only a wait makes the commands' writes visible, and this one is over at
    // once.
    if (state == CL_COMPLETE) wait();
    return state == CL_COMPLETE;
}

cl_long Event::end_nanoseconds() {
    // While other threads keep NVIDIA's driver busy, clFinish can return before its events count as complete.
    while (!done()) std::this_thread::yield();
    cl_ulong time = 0;
    check(event_.getProfilingInfo(CL_PROFILING_COMMAND_END, &time), "timing an event");
    return static_cast<cl_long>(time);
}

double Event::seconds_since(backend::Event& earlier) {
    return static_cast<double>(end_nanoseconds() - static_cast<Event&>(earlier).end_nanoseconds()) * 1e-9;
}

}  // namespace yoke::opencl
