#include "cuda/event.hpp"

namespace yoke::cuda {

Event::Event(CUcontext context, bool timed) : context_{context} {
    check(cu.EventCreate(&event_, timed ? CU_EVENT_DEFAULT : CU_EVENT_DISABLE_TIMING), "creating an event");
}

Event::~Event() {
    if (!owned_) return;
    const Current current{context_};
    cu.EventDestroy(event_);
}

void Event::wait() {
    const Current current{context_};
    check(cu.EventSynchronize(event_), "waiting for an event");
}

bool Event::done() {
    const Current current{context_};
    const CUresult result = cu.EventQuery(event_);
    if (result != CUDA_ERROR_NOT_READY) check(result, "polling an event");
    return result == CUDA_SUCCESS;
}

double Event::seconds_since(backend::Event& earlier) {
    const Current current{context_};
    float milliseconds = 0;
    check(cu.EventElapsedTime(&milliseconds, static_cast<Event&>(earlier).event_, event_), "timing two events");
    return static_cast<double>(milliseconds) / 1000;
}

}  // namespace yoke::cuda
