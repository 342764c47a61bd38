#include "binding.hpp"

#include <unistd.h>

#include <condition_variable>
#include <mutex>

namespace yoke::python {
namespace {

constexpr double seconds_between_signals = 0.05;

// Only the main thread's Python code is sure to take them, and it may be blocked for long.
constexpr std::size_t most_waiting_messages = 10'000;

/// What the library's threads leave for the interpreter. The log's handler cannot take the GIL, as it may hold a lock.
struct Mailbox {
    std::mutex mutex;
    std::vector<std::pair<LogLevel, std::string>> messages;
    std::size_t callbacks_due = 0;
    std::condition_variable callback_ended;
    bool is_closed = false;
    pid_t process = getpid();  // In a forked child the mutex may be locked for good.
};

Mailbox& mailbox() {
    static auto* const instance = new Mailbox;
    return *instance;
}

void deliver_messages() {
    if (mailbox().process != getpid()) return;
    std::unique_lock lock{mailbox().mutex};
    const auto messages = std::exchange(mailbox().messages, {});
    lock.unlock();
    for (const auto& [level, text] : messages) {
        const nb::object logger = nb::module_::import_("logging").attr("getLogger")("yoke");
        // Python's levels are ten apart, in the same order.
        logger.attr("log")(10 * static_cast<int>(level), "%s", decoded(text));
    }
}

int deliver_when_pending(void* /*nothing*/) {
    try {
        deliver_messages();
        return 0;
    } catch (nb::python_error& error) {
        error.restore();
        return -1;
    }
}

void post_message(LogLevel level, std::string_view text) {
    if (mailbox().process != getpid()) return;
    const std::scoped_lock lock{mailbox().mutex};
    if (mailbox().is_closed || mailbox().messages.size() == most_waiting_messages) return;
    if (mailbox().messages.empty()) Py_AddPendingCall(deliver_when_pending, nullptr);
    mailbox().messages.emplace_back(level, text);
}

/// After this no thread of the library's takes the GIL, which would end that thread in the middle of its work.
void close_mailbox() {
    if (mailbox().process != getpid()) return;
    for (bool closed = false; !closed; attend_to_interpreter()) {
        const WithoutGil released;
        std::unique_lock lock{mailbox().mutex};
        closed = mailbox().callback_ended.wait_for(lock, std::chrono::duration<double>{seconds_between_signals},
                                                   [] { return mailbox().callbacks_due == 0; });
        mailbox().is_closed = closed;
    }
    set_log_handler(nullptr);
}

/// An exception object, or None.
nb::object as_python_error(const std::exception_ptr& error) {
    try {
        if (error) nb::cpp_function([&] { std::rethrow_exception(error); })();
    } catch (const nb::python_error& translated) {
        return nb::borrow(translated.value());
    }
    return nb::none();
}

}  // namespace

WithoutGil::~WithoutGil() {
    try {
        PyEval_RestoreThread(state_);
    } catch (...) {
        // Before 3.14 Python ends the thread by unwinding it, which through a destructor would abort the process.
        for (;;) pause();
    }
}

void attend_to_interpreter() {
    deliver_messages();
    if (PyErr_CheckSignals() != 0) throw nb::python_error{};
}

void wait_for(const Event& event, Wait how) {
    const auto has_ended = [&] {
        const WithoutGil released;
        return event.wait_at_most(seconds_between_signals, how);
    };
    while (!has_ended()) attend_to_interpreter();
}

void call_waiting(const CommandQueue& queue, const std::function<void()>& call, Wait how) {
    std::optional<Event> earlier_work;
    try {
        const WithoutGil released;
        earlier_work = queue.marker();
    } catch (const InvalidArgument&) {
        // The queue is being recorded, of which the call has more to say.
    }
    if (earlier_work) wait_for(*earlier_work, how);
    const WithoutGil released;
    call();
}

std::shared_ptr<void> as_owner(nb::handle object) {
    return {object.inc_ref().ptr(), [](PyObject* kept) {
                if (Py_IsInitialized() == 0) return;
                const nb::gil_scoped_acquire gil;
                Py_DECREF(kept);
            }};
}

void call_on_completion(const Event& event, const nb::callable& callback) {
    const auto count_ended = [] {
        const std::scoped_lock lock{mailbox().mutex};
        --mailbox().callbacks_due;
        mailbox().callback_ended.notify_all();
    };
    // This throws in a forked child, before the mutex is touched.
    static_cast<void>(event.done());
    {
        const std::scoped_lock lock{mailbox().mutex};
        if (mailbox().is_closed) throw InvalidArgument{"the interpreter is ending, so the callback would never run"};
        ++mailbox().callbacks_due;
    }
    event.on_complete([count_ended, function = nb::handle{callback}.inc_ref()](const std::exception_ptr& error) {
        {
            const nb::gil_scoped_acquire gil;
            try {
                nb::steal(function)(as_python_error(error));
            } catch (nb::python_error& raised) {
                raised.discard_as_unraisable("a callback of yoke.Event.on_complete");
            }
        }
        count_ended();
    });
}

void start_services() {
    // Handlers run in reverse, so `logging` must register its own first.
    nb::module_::import_("logging");
    nb::module_::import_("atexit").attr("register")(nb::cpp_function(&close_mailbox));
    mailbox();
    set_log_handler(post_message);
}

}  // namespace yoke::python
