// Living with the interpreter: its lock, its signals, its log and its end.
#pragma once

#include <yoke/yoke.hpp>

#include <cxxabi.h>
#include <nanobind/nanobind.h>

namespace yoke::python {

namespace nb = nanobind;

[[noreturn]] void park_thread();

/// Makes a call that may take the GIL. Once the interpreter has ended, Python before 3.14 ends a daemon thread there by
/// unwinding it, which through a destructor would abort the process. So the thread stays here for good.
template <typename Call>
auto parking_at_exit(const Call& call) {
    try {
        return call();
    } catch (const abi::__forced_unwind&) {
        park_thread();
    }
}

/// Lets other threads run Python.
class WithoutGil {
public:
    WithoutGil() noexcept : state_{PyEval_SaveThread()} {}
    ~WithoutGil() {
        parking_at_exit([this] { PyEval_RestoreThread(state_); });
    }
    WithoutGil(const WithoutGil&) = delete;
    WithoutGil& operator=(const WithoutGil&) = delete;

private:
    PyThreadState* state_;
};

/// Lets this thread run Python, whoever started it.
class WithGil {
public:
    WithGil() : state_{parking_at_exit([] { return PyGILState_Ensure(); })} {}
    ~WithGil() { PyGILState_Release(state_); }
    WithGil(const WithGil&) = delete;
    WithGil& operator=(const WithGil&) = delete;

private:
    PyGILState_STATE state_;
};

/// Throws if a signal's handler does, as on Ctrl-C.
void answer_signals();

/// Waits without the GIL, and answers Ctrl-C.
void wait_for(const Event& event, Wait how = Wait::spin);

/// Makes a call that would wait for the queue's earlier work. That part of its wait answers Ctrl-C.
void call_waiting(const CommandQueue& queue, const std::function<void()>& call, Wait how = Wait::spin);

/// Keeps an object alive for the library, which may let go of it on any thread.
std::shared_ptr<PyObject> as_owner(nb::handle object);

/// As `Event::on_complete`. The interpreter's exit waits for the callbacks that are due when it begins.
void call_on_completion(const Event& event, const nb::callable& callback);

/// Call it once, when the module is imported.
void start_services();

}  // namespace yoke::python
