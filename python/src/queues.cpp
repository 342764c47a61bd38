// Queues, events, launches and copies.
#include "arguments.hpp"
#include "binding.hpp"

#include <chrono>

namespace yoke::python {
namespace {

/// The memory of an object that has the buffer protocol, such as bytes or a contiguous NumPy array.
class HeldBytes {
public:
    HeldBytes(nb::handle object, int flags) {
        if (PyObject_GetBuffer(object.ptr(), &view_, flags) != 0) throw nb::python_error{};
    }
    ~HeldBytes() { PyBuffer_Release(&view_); }
    HeldBytes(const HeldBytes&) = delete;
    HeldBytes& operator=(const HeldBytes&) = delete;

    [[nodiscard]] std::span<std::byte> span() const noexcept {
        return {static_cast<std::byte*>(view_.buf), static_cast<std::size_t>(view_.len)};
    }

private:
    Py_buffer view_{};
};

template <typename Src, typename Dest>
void copy_between(const CommandQueue& queue, const Src& src, const Dest& dest, bool waits) {
    const auto copy = [&] { queue.copy(src, dest); };
    if (waits) return call_waiting(queue, copy);
    const WithoutGil released;
    copy();
}

bool is_ordinary(const AnyArray& end) {
    return end.array.memory() == Memory::host;
}

void bind_geometry(nb::module_& module) {
    bind_record<Grid>(module, "Grid", "The work-items of a launch and of one work-group, x first.")
        .def(nb::init<LaunchSize, LaunchSize>(), "global_size"_a, "local_size"_a)
        .def_ro("global_size", &Grid::global)
        .def_ro("local_size", &Grid::local)
        .def(
            "__eq__", [](const Grid& a, const Grid& b) { return a == b; }, nb::is_operator());
    module.def("cover", &cover, "items"_a, "local_size"_a,
               "The smallest grid of whole work-groups with at least so many work-items.");
    bind_record<LocalMemory>(module, "LocalMemory", "The argument for local memory whose size is chosen at launch.")
        .def(nb::init<std::size_t>(), "nbytes"_a)
        .def_ro("nbytes", &LocalMemory::bytes);

    auto box = nb::class_<Box>(module, "Box", "A box of bytes to copy, and where it lies at each end.");
    nb::class_<Box::Layout>(box, "Layout", "In bytes. A pitch of 0 means tightly packed.")
        .def(nb::init<std::size_t, std::size_t, std::size_t>(), "offset"_a = 0, "row_pitch"_a = 0, "slice_pitch"_a = 0);
    box.def(nb::init<std::size_t, std::size_t, std::size_t, Box::Layout, Box::Layout>(), "width"_a, "rows"_a = 1,
            "slices"_a = 1, nb::kw_only(), "src"_a = Box::Layout{}, "dest"_a = Box::Layout{});
}

void bind_events(nb::module_& module) {
    bind_enum<Wait>(module, "Wait", "`spin` returns soonest, and `sleep` leaves the core free.",
                    {{"spin", Wait::spin}, {"sleep", Wait::sleep}});
    const auto seconds_between = [](const Event& earlier, const Event& later) {
        wait_for(earlier);
        wait_for(later);
        return later.seconds_since(earlier);
    };
    nb::class_<Event>(module, "Event", "A point in a queue's work.")
        .def("wait", &wait_for, "how"_a = Wait::spin, "Waits until the work before it has ended.")
        .def(
            "wait_at_most",
            [](const Event& event, double seconds, Wait how) {
                for (const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>{seconds};;
                     answer_signals()) {
                    const double left = std::chrono::duration<double>{end - std::chrono::steady_clock::now()}.count();
                    const WithoutGil released;
                    if (event.wait_at_most(std::min(left, 0.05), how)) return true;
                    if (left <= 0.05) return false;
                }
            },
            "seconds"_a, "how"_a = Wait::spin,
            "The same, but gives up after so many seconds. Returns whether it has ended.")
        .def("done", &Event::done, without_gil, "Whether it has ended. Does not wait.")
        .def("on_complete", &call_on_completion, "callback"_a,
             nb::sig(
                 "def on_complete(self, callback: collections.abc.Callable[[yoke.DeviceLost | None], object]) -> None"),
             "Calls the function once, on a thread of Yoke's: with None, or with the DeviceLost if the device fails "
             "first.")
        .def(
            "seconds_since", [=](const Event& event, const Event& earlier) { return seconds_between(earlier, event); },
            "earlier"_a, "The device's time between two events of profiling queues. Waits for both.")
        .def("seconds_till", seconds_between, "later"_a, "The same as later.seconds_since(self).");
}

void bind_copies(nb::class_<CommandQueue>& queues) {
    queues
        .def(
            "copy",
            [](const CommandQueue& queue, const AnyArray& src, const AnyArray& dest) {
                copy_between(queue, src.array, dest.array, is_ordinary(src) || is_ordinary(dest));
            },
            "src"_a, "dest"_a,
            "Enqueues a copy between arrays of one shape and dtype. Waits only if an end is a NumPy array or another "
            "context's.")
        .def(
            "copy",
            [](const CommandQueue& queue, const AnyArray& src, const Texture& dest) {
                copy_between(queue, src.array, dest, is_ordinary(src));
            },
            "src"_a, "dest"_a)
        .def(
            "copy",
            [](const CommandQueue& queue, const Texture& src, const AnyArray& dest) {
                copy_between(queue, src, dest.array, is_ordinary(dest));
            },
            "src"_a, "dest"_a)
        .def("copy", nb::overload_cast<const Buffer&, const Buffer&, const Box&>(&CommandQueue::copy, nb::const_),
             "src"_a, "dest"_a, "box"_a, without_gil)
        .def(
            "read",
            [](const CommandQueue& queue, const Buffer& src, nb::handle dest, const Box& box) {
                const HeldBytes bytes{dest, PyBUF_WRITABLE};
                call_waiting(queue, [&] { queue.read(src, bytes.span(), box); });
            },
            "src"_a, "dest"_a, "box"_a, "Copies a box into contiguous host memory, such as a bytearray, and waits.")
        .def(
            "write",
            [](const CommandQueue& queue, nb::handle src, const Buffer& dest, const Box& box) {
                const HeldBytes bytes{src, PyBUF_SIMPLE};
                call_waiting(queue, [&] { queue.write(bytes.span(), dest, box); });
            },
            "src"_a, "dest"_a, "box"_a, "Copies a box from contiguous host memory, and waits.")
        .def("zero", &CommandQueue::zero, "buffer"_a, without_gil, "Enqueues the zeroing of a whole buffer.");
}

}  // namespace

void bind_queues(nb::module_& module) {
    bind_geometry(module);
    bind_events(module);
    nb::class_<CommandQueue> queues(module, "CommandQueue",
                                    "Runs its commands in order. Different queues are unordered.");
    add_equality<CommandQueue>(queues, [](const CommandQueue& queue) {
        return reinterpret_cast<std::uintptr_t>(&queue.context().device().info());
    });
    bind_copies(queues);
    queues
        .def(
            "__init__",
            [](CommandQueue* self, const Context& context, bool profiling, const std::string& name) {
                new (self) CommandQueue{context, {profiling, name}};
            },
            "context"_a, nb::kw_only(), "profiling"_a = false, "name"_a = "", without_gil,
            "With `profiling` its events have times. `name` is for the timeline.")
        .def_prop_ro("context", &CommandQueue::context)
        .def(
            "launch",
            [](const CommandQueue& queue, const Kernel& kernel, const Grid& grid, const nb::args& objects) {
                const LaunchArguments arguments{objects};
                const WithoutGil released;
                queue.launch(kernel, grid, arguments.list());
            },
            "kernel"_a, "grid"_a, "arguments"_a,
            "Enqueues a kernel. A Python number becomes the type that the kernel declares, and is refused if it does "
            "not fit.\n"
            "A NumPy scalar must have that type. A struct is bytes or a NumPy record, and None is an absent array.")
        .def("marker", &CommandQueue::marker, without_gil, "An event that completes when the work so far has.")
        .def("wait_for", &CommandQueue::wait_for, "event"_a, without_gil,
             "Holds this queue's later work until the event completes.")
        .def("wait_for_work_on", &CommandQueue::wait_for_work_on, "buffer"_a, without_gil,
             "Holds it until every queue's work so far on the buffer has ended.")
        .def("flush", &CommandQueue::flush, without_gil, "Makes sure that the device starts on the work so far.")
        .def(
            "finish",
            [](const CommandQueue& queue, Wait how) {
                call_waiting(
                    queue, [&] { queue.finish(); }, how);
            },
            "how"_a = Wait::spin, "Waits for the work so far.")
        .def("__repr__",
             [](const CommandQueue& queue) { return nb::str("<yoke.CommandQueue of {!r}>").format(queue.context()); });

    nb::class_<TuningQueue, CommandQueue>(module, "TuningQueue", "A queue that times each command on the device.")
        .def(nb::init<const Context&>(), "context"_a, without_gil)
        .def("start", &TuningQueue::start, without_gil, "Starts a measurement.")
        .def(
            "stop",
            [](const TuningQueue& queue) {
                double seconds = 0;
                call_waiting(queue, [&] { seconds = queue.stop(); });
                return seconds;
            },
            "Waits, and returns the seconds that the commands since `start` took, without the gaps between them.");
}

}  // namespace yoke::python
