// Buffers, arrays and their views.
#include "binding.hpp"

namespace yoke::python {
namespace {

/// A `with` block in which shared memory is the host's.
struct HostAccess {
    Array array;  // It keeps the memory alive for any NumPy array that outlives the block.
    std::optional<Array> on_host;
    nb::object given{};  // A weak reference to that NumPy array, which refers to this.
};

Index index_from(nb::handle item) {
    if (item.is_none()) return new_axis;
    if (nb::isinstance<nb::slice>(item)) {
        const auto bound = [&](const char* name) -> std::optional<std::int64_t> {
            const nb::object given = item.attr(name);
            if (given.is_none()) return std::nullopt;
            const Py_ssize_t clipped = PyNumber_AsSsize_t(given.ptr(), nullptr);
            if (PyErr_Occurred() != nullptr) throw nb::python_error{};
            return clipped;
        };
        return Slice{bound("start"), bound("stop"), bound("step").value_or(1)};
    }
    if (std::int64_t position = 0; !PyBool_Check(item.ptr()) && !is_numpy_array(item) &&
                                   PyIndex_Check(item.ptr()) != 0 && nb::try_cast(item, position))
        return position;
    throw nb::type_error(
        "an index must be an integer, a slice, None or ...: to index by an array, use yoke.take or yoke.compress");
}

Array indexed(const Array& array, nb::handle key) {
    const nb::tuple items = nb::isinstance<nb::tuple>(key) ? nb::borrow<nb::tuple>(key) : nb::make_tuple(key);
    std::size_t named_axes = 0;
    for (const nb::handle item : items) named_axes += item.is_none() || item.is(nb::ellipsis{}) ? 0U : 1U;
    std::vector<Index> indices;
    bool has_ellipsis = false;
    for (const nb::handle item : items) {
        if (!item.is(nb::ellipsis{})) {
            indices.push_back(index_from(item));
        } else if (std::exchange(has_ellipsis, true)) {
            throw InvalidArgument{"an index can have only one ellipsis"};
        } else {
            indices.insert(indices.end(), array.rank() - std::min(named_axes, array.rank()), all);
        }
    }
    return array.view(std::span<const Index>{indices});
}

/// NumPy takes both `f(2, 3)` and `f((2, 3))`.
Shape shape_from(const nb::args& extents) {
    const std::optional<Shape> shape = read<Shape>(extents.size() == 1 ? extents[0] : nb::handle{extents});
    if (!shape) throw nb::type_error("expected integers, or one sequence of them");
    return *shape;
}

Array reversed_axes(const Array& array) {
    Shape axes;
    for (std::size_t axis = array.rank(); axis-- != 0;) axes.push_back(static_cast<std::int64_t>(axis));
    return array.permute(axes);
}

Array copy_of(const CommandQueue& queue, nb::handle values, const std::optional<Shape>& padded_shape, Memory memory) {
    const nb::object held = nb::isinstance<Array>(values) ? nb::borrow(values) : numpy().attr("asarray")(values);
    const Array src = read<AnyArray>(held)->array;
    Array array = allocate(queue.context(), src.dtype(), src.shape(), {padded_shape.value_or(Shape{}), memory});
    call_waiting(queue, [&] { array.set(queue, src); });
    return array;
}

void bind_buffers(nb::module_& module) {
    nb::class_<Buffer> buffers(module, "Buffer", "A run of bytes with no type or shape.");
    add_equality<Buffer>(buffers, [](const Buffer& buffer) -> std::uintptr_t { return buffer.size(); });
    buffers
        .def(nb::init<const Context&, std::size_t, Memory>(), "context"_a, "size"_a, "memory"_a = Memory::device,
             without_gil)
        .def_prop_ro("size", &Buffer::size, "In bytes.")
        .def_prop_ro("memory", &Buffer::memory)
        .def_prop_ro("alignment", &Buffer::alignment,
                     "The widest vector, in bytes, that a kernel can load from its start.")
        .def_prop_ro("context", &Buffer::context)
        .def("__repr__", [](const Buffer& buffer) {
            return nb::str("<yoke.Buffer of {} bytes in {}>").format(buffer.size(), buffer.memory());
        });
}

void bind_making(nb::class_<Array>& arrays) {
    arrays
        .def(
            "__init__",
            [](Array* self, const Context& context, const Shape& shape, DType dtype,
               const std::optional<Shape>& padded_shape, Memory memory) {
                new (self) Array{context, dtype, shape, {padded_shape.value_or(Shape{}), memory}};
            },
            "context"_a, "shape"_a, "dtype"_a, nb::kw_only(), "padded_shape"_a = nb::none(),
            "memory"_a = Memory::device, without_gil,
            "Allocates an array, which is uninitialised unless it is in shared memory.")
        .def(
            "__init__",
            [](Array* self, const Buffer& buffer, const Shape& shape, DType dtype,
               const std::optional<Shape>& padded_shape, std::int64_t offset, const std::optional<Strides>& strides) {
                new (self) Array{buffer, dtype, shape, {padded_shape.value_or(Shape{}), offset, strides}};
            },
            "buffer"_a, "shape"_a, "dtype"_a, nb::kw_only(), "padded_shape"_a = nb::none(), "offset"_a = 0,
            "strides"_a = nb::none(), "An array over existing memory. The offset and the strides count elements.")
        .def_static("copy_of", &copy_of, "queue"_a, "values"_a, nb::kw_only(), "padded_shape"_a = nb::none(),
                    "memory"_a = Memory::device,
                    "A new array with the elements of another, or of whatever numpy.asarray takes. Waits.")
        .def_static(
            "full",
            [](const CommandQueue& queue, const Shape& shape, nb::handle value, DType dtype,
               const std::optional<Shape>& padded_shape, Memory memory) {
                Array array = allocate(queue.context(), dtype, shape, {padded_shape.value_or(Shape{}), memory});
                fill_with(queue, array, value);
                call_waiting(queue, [&] { queue.finish(); });
                return array;
            },
            "queue"_a, "shape"_a, "value"_a, "dtype"_a, nb::kw_only(), "padded_shape"_a = nb::none(),
            "memory"_a = Memory::device, "A new array with one value throughout, which must fit the dtype. Waits.");
}

void bind_views(nb::class_<Array>& arrays) {
    arrays.def("__getitem__", &indexed, "index"_a.none(), "A view, by NumPy's basic indices.")
        .def("__len__",
             [](const Array& array) {
                 if (array.rank() == 0) throw nb::type_error("an array with no axes has no length");
                 return array.shape()[0];
             })
        .def(
            "__iter__",
            [](nb::handle self) {
                return nb::iter(nb::module_::import_("builtins")
                                    .attr("map")(self.attr("__getitem__"),
                                                 nb::module_::import_("builtins").attr("range")(nb::len(self))));
            },
            nb::sig("def __iter__(self) -> collections.abc.Iterator[yoke.Array]"))
        .def(
            "permute", [](const Array& array, const nb::args& axes) { return array.permute(shape_from(axes)); },
            "axes"_a, "NumPy's transpose, as a view.")
        .def_prop_ro("T", &reversed_axes, "A view with the axes reversed.")
        .def(
            "reshape", [](const Array& array, const nb::args& shape) { return array.reshape(shape_from(shape)); },
            "shape"_a, "A view of another shape, in which one extent may be -1. It never copies.")
        .def(
            "squeeze", [](const Array& array, const Axes& axes) { return array.squeeze(axes.list); },
            "axis"_a = nb::none(), "A view without these axes of extent 1, or without all such.")
        .def("sliding_windows", &Array::sliding_windows, "length"_a, "axis"_a = -1, "NumPy's sliding_window_view.")
        .def("reinterpret", &Array::reinterpret, "dtype"_a, "The same bytes as another dtype, as NumPy's view.")
        .def("broadcast_to", &Array::broadcast_to, "shape"_a, "A view that repeats elements, and so cannot be written.")
        .def_prop_ro("real", &Array::real, "The real parts of a complex array, as a view.")
        .def_prop_ro("imag", &Array::imag, "Its imaginary parts.");
}

void bind_host_access(nb::module_& module, nb::class_<Array>& arrays) {
    nb::class_<HostAccess>(module, "HostAccess",
                           "The host's turn at shared memory. Until it ends, the device cannot use that.")
        .def_ro("array", &HostAccess::array)
        .def_prop_ro("__array_interface__",
                     [](const HostAccess& access) {
                         if (!access.on_host) throw InvalidArgument{"this host access has ended"};
                         return describe_memory(*access.on_host, access.on_host->buffer().host().data());
                     })
        .def(
            "__enter__",
            [](HostAccess& access) {
                const nb::object host =
                    access.array.size() == 0 ? as_numpy(access.array) : numpy().attr("asarray")(nb::find(access));
                access.given = nb::weakref{host};
                return host;
            },
            nb::sig("def __enter__(self) -> numpy.typing.NDArray[typing.Any]"))
        .def("__exit__", [](HostAccess& access, const nb::args& /*failure*/) {
            const nb::object host = access.given ? access.given() : nb::none();
            if (!host.is_none()) host.attr("flags").attr("writeable") = false;
            access.on_host.reset();
        });
    arrays.def(
        "host_access",
        [](const Array& array, const CommandQueue& queue) {
            HostAccess access{array, {}};
            call_waiting(queue, [&] { access.on_host = array.host_access(queue); });
            return access;
        },
        "queue"_a, "Waits for the work on an array in shared memory, and gives it to a `with` block as a NumPy array.");
}

void bind_transfers(nb::class_<Array>& arrays) {
    arrays
        .def(
            "set",
            [](const Array& array, const CommandQueue& queue, const AnyArray& src) {
                call_waiting(queue, [&] { array.set(queue, src.array); });
            },
            "queue"_a, "src"_a, "Copies in an array of the same shape and dtype, and waits.")
        .def(
            "get",
            [](const Array& array, const CommandQueue& queue) {
                std::optional<Array> copy;
                call_waiting(queue, [&] { copy = array.get(queue); });
                return as_numpy(*copy);
            },
            "queue"_a, nb::sig("def get(self, queue: yoke.CommandQueue) -> numpy.typing.NDArray[typing.Any]"),
            "Waits, and returns the elements as a new NumPy array.")
        .def(
            "get",
            [](const Array& array, const CommandQueue& queue, const AnyArray& out) {
                call_waiting(queue, [&] { array.get(queue, out.array); });
            },
            "queue"_a, "out"_a, "The same into an array of the same shape and dtype.")
        .def("zero", &Array::zero, "queue"_a, without_gil, "Enqueues the zeroing of the elements.")
        .def_prop_ro("__array_interface__",
                     [](const Array& array) {
                         if (array.memory() == Memory::device || array.memory() == Memory::shared || array.size() == 0)
                             throw nb::attribute_error("the host cannot address this array");
                         return describe_memory(array, array.buffer().host().data());
                     })
        .def(
            "__array__",
            [](const Array& array, const nb::args& /*dtype*/, const nb::kwargs& /*options*/) {
                if (array.size() == 0) return as_numpy(array);
                throw nb::type_error(
                    array.memory() == Memory::shared
                        ? "this array is in shared memory: use it within `with array.host_access(queue) as host`"
                        : "this array is on the device: fetch it with array.get(queue)");
            },
            nb::sig("def __array__(self, *args: object, **kwargs: object) -> numpy.typing.NDArray[typing.Any]"));
}

}  // namespace

void bind_arrays(nb::module_& module) {
    bind_buffers(module);
    module.attr("max_rank") = max_rank;
    nb::class_<Array> arrays(module, "Array",
                             "A row-major array, or a view of one. Arithmetic on it gives an Expression.\n\n"
                             "numpy.asarray shares the elements of one in pinned or mapped memory, and does not wait.");
    bind_making(arrays);
    bind_views(arrays);
    bind_transfers(arrays);
    bind_host_access(module, arrays);
    arrays.def_prop_ro("dtype", &Array::dtype, "A struct's fields are not kept, only its size.")
        .def_prop_ro("shape", &Array::shape)
        .def_prop_ro("ndim", &Array::rank)
        .def_prop_ro("size", &Array::size)
        .def_prop_ro("nbytes", &Array::bytes)
        .def_prop_ro("strides", &Array::strides, "In elements, where NumPy's are in bytes.")
        .def_prop_ro("offset", &Array::offset, "The elements from the buffer's start to the first.")
        .def_prop_ro("padded_shape", &Array::padded_shape, "The extents in memory.")
        .def_prop_ro("contiguous", &Array::contiguous)
        .def_prop_ro("buffer", &Array::buffer, nb::rv_policy::copy)
        .def_prop_ro("memory", &Array::memory)
        .def("__repr__", [](const Array& array) {
            return nb::str("<yoke.Array {} {} in {}>").format(array.dtype().name(), array.shape(), array.memory());
        });

    module.def(
        "load_npy",
        [](const std::filesystem::path& path, std::optional<DType> expected) {
            return as_numpy(expected ? load_npy(path, *expected) : load_npy(path));
        },
        "path"_a, "dtype"_a = nb::none(), "Reads a .npy file as a NumPy array. With a dtype, the file must have that.");
    module.def(
        "save_npy", [](const std::filesystem::path& path, const AnyArray& values) { save_npy(path, values.array); },
        "path"_a, "array"_a, without_gil,
        "Writes an array that the host can address. If that fails, a file already there stays as it was.");
}

}  // namespace yoke::python
