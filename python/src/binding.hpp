// What every part of the binding includes, and the parts themselves.
#pragma once

#include "callbacks.hpp"
#include "conversions.hpp"

#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

namespace yoke::python {

using namespace nb::literals;

/// For a function that touches no Python object, and may compile, allocate or call the driver.
inline constexpr nb::call_guard<WithoutGil> without_gil;

// In the order in which they must be called.
void bind_errors(nb::module_& module);
void bind_devices(nb::module_& module);
void bind_programs(nb::module_& module);
void bind_queues(nb::module_& module);
void bind_recordings(nb::module_& module);
void bind_arrays(nb::module_& module);
void bind_halos_and_textures(nb::module_& module);
void bind_interop(nb::module_& module);
void bind_dlpack(nb::module_& module);
void bind_expressions(nb::module_& module);
void bind_reductions(nb::module_& module);
void bind_builtins(nb::module_& module);
void bind_operations(nb::module_& module);
void bind_builtin_operations(nb::module_& module);
void bind_search(nb::module_& module);
void bind_tuning(nb::module_& module);
void bind_stored_tuning(nb::module_& module);

/// As the constructor, for a caller that holds the GIL.
inline Array allocate(const Context& context, DType dtype, const Shape& shape, const ArrayOptions& options = {}) {
    const WithoutGil released;
    return {context, dtype, shape, options};
}

/// As `fill`, with a number or a NumPy record.
void fill_with(const CommandQueue& queue, const Array& dest, nb::handle value);

/// A class that an earlier part has bound, to add methods to.
template <typename T>
nb::class_<T> bound() {
    return nb::borrow<nb::class_<T>>(nb::type<T>());
}

/// "Name(first=1, second=2)", from an object's properties.
nb::str repr_of_properties(nb::handle self);

/// A class that is only some values.
template <typename T>
nb::class_<T> bind_record(nb::handle scope, const char* name, const char* doc) {
    return nb::class_<T>(scope, name, doc).def("__repr__", &repr_of_properties);
}

/// A class of handles that are equal if they refer to the same thing.
template <typename T>
void add_equality(nb::class_<T>& handles, std::uintptr_t (*hash)(const T&)) {
    handles
        .def(
            "__eq__", [](const T& a, const T& b) { return a == b; }, nb::is_operator())
        .def("__hash__", hash);
}

template <typename Enum>
void bind_enum(nb::handle scope, const char* name, const char* doc,
               std::initializer_list<std::pair<const char*, Enum>> values) {
    nb::enum_<Enum> type(scope, name, doc);
    for (const auto& [value_name, value] : values) type.value(value_name, value);
}

/// One of the library's options structs, from the keywords of its constructor.
template <typename Options>
Options options_from(const nb::kwargs& keywords) {
    return nb::cast<Options>(nb::type<Options>()(**keywords));
}

}  // namespace yoke::python
