// Arrays on the host are NumPy's. They cross in both directions without a copy, through the array interface.
#include "binding.hpp"

namespace yoke::python {

Strides element_strides(nb::handle byte_strides, const Shape& shape, DType dtype) {
    std::vector<std::int64_t> strides(shape.rank(), 1);
    if (byte_strides.is_none()) {
        for (std::size_t axis = shape.rank(); axis > 1; --axis) strides[axis - 2] = strides[axis - 1] * shape[axis - 1];
        return Strides{strides};
    }
    const auto in_bytes = nb::cast<Strides>(byte_strides);
    if (in_bytes.rank() != shape.rank())
        throw InvalidArgument{"the strides " + in_bytes.to_string() + " do not match the shape " + shape.to_string()};
    const auto size = static_cast<std::int64_t>(dtype.size);
    for (std::size_t axis = 0; axis != shape.rank(); ++axis) {
        if (shape[axis] > 1 && in_bytes[axis] % size != 0)
            throw InvalidArgument{"the strides " + in_bytes.to_string() + " are not whole elements of " + dtype.name() +
                                  ": copy the array first"};
        strides[axis] = in_bytes[axis] / size;
    }
    return Strides{strides};
}

template <>
std::optional<AnyArray> read<AnyArray>(nb::handle object) {
    if (const std::optional<Computed> own = read<Computed>(object)) return AnyArray{own->array};
    if (!is_numpy_array(object)) return std::nullopt;
    const nb::object interface = object.attr("__array_interface__");
    const DType type = *read<DType>(object.attr("dtype"));
    const Shape shape = *read<Shape>(interface["shape"]);
    const Strides strides = element_strides(interface["strides"], shape, type);
    void* const first = PyLong_AsVoidPtr(nb::object{interface["data"][0]}.ptr());
    const bool is_read_only = nb::cast<bool>(interface["data"][1]);
    return AnyArray{is_read_only ? Array::borrow(static_cast<const void*>(first), type, shape, strides)
                                 : Array::borrow(first, type, shape, strides)};
}

bool repeats_elements(const Array& array) {
    return array.size() > 1 && !std::ranges::equal(array.shape(), array.strides(),
                                                   [](auto extent, auto stride) { return extent == 1 || stride != 0; });
}

nb::dict describe_memory(const Array& array, const void* buffer_start) {
    const auto size = static_cast<std::int64_t>(array.dtype().size);
    Strides in_bytes;
    for (const std::int64_t stride : array.strides()) in_bytes.push_back(stride * size);
    nb::dict interface;
    interface["version"] = 3;
    interface["shape"] = array.shape();
    interface["typestr"] = to_python(array.dtype()).attr("str");
    interface["strides"] = array.contiguous() ? nb::none() : to_python(in_bytes);
    interface["data"] =
        nb::make_tuple(reinterpret_cast<std::intptr_t>(buffer_start) + array.offset() * size, repeats_elements(array));
    return interface;
}

nb::object as_numpy(const Array& array) {
    // NumPy takes no null pointer, even for no elements.
    if (array.size() == 0) return numpy().attr("empty")(array.shape(), array.dtype());
    return numpy().attr("asarray")(nb::cast(array));
}

Array host_copy_of(nb::handle values) {
    const nb::object source = numpy().attr("asarray")(values);
    Array copy{*read<DType>(source.attr("dtype")), *read<Shape>(source.attr("shape"))};
    numpy().attr("copyto")(as_numpy(copy).attr("view")(source.attr("dtype")), source);
    return copy;
}

}  // namespace yoke::python
