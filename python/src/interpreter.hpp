// Living with the interpreter: its lock, its signals, its log and its end.
#pragma once

#include <yoke/yoke.hpp>

#include <nanobind/nanobind.h>

namespace yoke::python {

namespace nb = nanobind;

/// Lets other threads run Python. A daemon thread that comes back after the interpreter has ended stays here for good.
class WithoutGil {
public:
    WithoutGil() noexcept : state_{PyEval_SaveThread()} {}
    ~WithoutGil();
    WithoutGil(const WithoutGil&) = delete;
    WithoutGil& operator=(const WithoutGil&) = delete;

private:
    PyThreadState* state_;
};

/// Hands Yoke's messages to `logging`, and throws if a signal's handler does, as on Ctrl-C.
void attend_to_interpreter();

/// Waits without the GIL, and answers Ctrl-C.
void wait_for(const Event& event, Wait how = Wait::spin);

/// Makes a call that would wait for the queue's earlier work. That part of its wait answers Ctrl-C.
void call_waiting(const CommandQueue& queue, const std::function<void()>& call, Wait how = Wait::spin);

/// Keeps an object alive for the library, which may let go of it on any thread.
std::shared_ptr<void> as_owner(nb::handle object);

/// As `Event::on_complete`. The interpreter's exit waits for the callbacks that are still due.
void call_on_completion(const Event& event, const nb::callable& callback);

/// Call it once, when the module is imported.
void start_services();

/// Throws what the library should see of a callback's exception: DeviceLost and OutOfMemory as its own, and
/// KeyboardInterrupt and its kin as something that the tuner does not take for a candidate's failure.
[[noreturn]] void throw_to_library(nb::python_error& error);

template <typename Result, typename... Arguments>
std::function<Result(Arguments...)> for_library(std::function<Result(Arguments...)> callback) {
    if (!callback) return {};
    return [callback = std::move(callback)](Arguments... arguments) -> Result {
        try {
            return callback(arguments...);
        } catch (nb::python_error& error) {
            throw_to_library(error);
        } catch (const nb::cast_error&) {
            throw InvalidArgument{"a Python function returned a value of another type than Yoke asks of it"};
        }
    };
}

}  // namespace yoke::python
