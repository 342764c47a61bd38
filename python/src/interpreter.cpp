#include "binding.hpp"

#include <pthread.h>
#include <unistd.h>

#include <condition_variable>
#include <csignal>
#include <mutex>
#include <thread>

namespace yoke::python {
namespace {

constexpr double seconds_between_signals = 0.05;

// A handler of `logging`'s may block for long.
constexpr std::size_t most_waiting_messages = 10'000;

/// What the library's threads have for the interpreter. The log's handler cannot take the GIL, as it may hold a lock.
struct Mailbox {
    std::mutex mutex;
    std::vector<std::pair<LogLevel, std::string>> messages;
    bool is_delivering = false;
    std::size_t callbacks_due = 0;
    std::condition_variable call_ended;
    bool is_closed = false;
};

// It is never destroyed, as threads may outlive the module.
Mailbox* mailbox = nullptr;

void open_mailbox() {
    mailbox = new Mailbox;
}

/// Nobody could catch what `call` raises, so that is printed.
void call_unwatched(const char* what, const std::function<void()>& call) {
    const WithGil held;
    try {
        parking_at_exit(call);
    } catch (nb::python_error& raised) {
        raised.discard_as_unraisable(what);
    }
}

/// On a thread of its own, since any other may hold a lock that a handler needs.
void deliver_messages() {
    std::unique_lock lock{mailbox->mutex};
    while (!mailbox->messages.empty()) {
        const auto messages = std::exchange(mailbox->messages, {});
        lock.unlock();
        call_unwatched("the logger 'yoke'", [&] {
            const nb::object logger = nb::module_::import_("logging").attr("getLogger")("yoke");
            // Python's levels are ten apart, in the same order.
            for (const auto& [level, text] : messages)
                logger.attr("log")(10 * static_cast<int>(level), "%s", decoded(text));
        });
        lock.lock();
    }
    mailbox->is_delivering = false;
    mailbox->call_ended.notify_all();
}

void post_message(LogLevel level, std::string_view text) {
    const std::scoped_lock lock{mailbox->mutex};
    if (mailbox->is_closed || mailbox->messages.size() == most_waiting_messages) return;
    mailbox->messages.emplace_back(level, text);
    if (!mailbox->is_delivering) std::thread{deliver_messages}.detach();
    mailbox->is_delivering = true;
}

/// After this no thread of the library's calls Python, which would end that thread in the middle of its work.
void close_mailbox() {
    const auto is_empty = [] {
        const WithoutGil released;
        std::unique_lock lock{mailbox->mutex};
        mailbox->is_closed = true;
        return mailbox->call_ended.wait_for(lock, std::chrono::duration<double>{seconds_between_signals},
                                            [] { return mailbox->callbacks_due == 0 && !mailbox->is_delivering; });
    };
    try {
        while (!is_empty()) answer_signals();
    } catch (nb::python_error& interruption) {
        // The interpreter cannot end in good order under a callback.
        interruption.discard_as_unraisable("the wait for Yoke's callbacks");
        nb::module_::import_("sys").attr("stdout").attr("flush")();
        std::_Exit(128 + SIGINT);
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

void park_thread() {
    for (;;) pause();
}

void answer_signals() {
    if (PyErr_CheckSignals() != 0) throw nb::python_error{};
}

void wait_for(const Event& event, Wait how) {
    const auto has_ended = [&] {
        const WithoutGil released;
        return event.wait_at_most(seconds_between_signals, how);
    };
    while (!has_ended()) answer_signals();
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

std::shared_ptr<PyObject> as_owner(nb::handle object) {
    return {object.inc_ref().ptr(), [](PyObject* kept) {
                if (Py_IsInitialized() == 0) return;
                const WithGil held;
                parking_at_exit([&] { Py_DECREF(kept); });
            }};
}

void call_on_completion(const Event& event, const nb::callable& callback) {
    // This throws in a forked child, where the callback would be due for good.
    static_cast<void>(event.done());
    {
        const std::scoped_lock lock{mailbox->mutex};
        // A callback that asks for another would hold up the exit for good.
        if (mailbox->is_closed) return;
        ++mailbox->callbacks_due;
    }
    event.on_complete([function = nb::handle{callback}.inc_ref()](const std::exception_ptr& error) {
        call_unwatched("a callback of yoke.Event.on_complete", [&] { nb::steal(function)(as_python_error(error)); });
        const std::scoped_lock lock{mailbox->mutex};
        --mailbox->callbacks_due;
        mailbox->call_ended.notify_all();
    });
}

void start_services() {
    // Handlers run in reverse, so `logging` must register its own first.
    nb::module_::import_("logging");
    nb::module_::import_("atexit").attr("register")(nb::cpp_function(&close_mailbox));
    open_mailbox();
    // A forked child has none of the threads that the old one waits for.
    pthread_atfork(nullptr, nullptr, open_mailbox);
    set_log_handler(post_message);
}

}  // namespace yoke::python
