// Python's functions as the library's.
#pragma once

#include "interpreter.hpp"

#include <functional>
#include <string>

namespace yoke::python {

/// Throws what the library should see of a callback's exception: DeviceLost and OutOfMemory as its own, and
/// KeyboardInterrupt and its kin as something that the tuner does not take for a candidate's failure.
[[noreturn]] void throw_to_library(nb::python_error& error);

/// How the library calls Python, from any thread.
template <typename Call>
auto call_python(const Call& call) {
    const WithGil held;
    try {
        return parking_at_exit(call);
    } catch (nb::python_error& error) {
        throw_to_library(error);
    }
}

/// What a Python function has returned, as the library's type.
template <typename Result>
Result result_of(nb::handle function, nb::handle returned) {
    try {
        return nb::cast<Result>(returned);
    } catch (const nb::cast_error&) {
        const std::string message =
            std::string{nb::repr(function).c_str()} + " returned a " + nb::inst_name(returned).c_str();
        if constexpr (std::is_class_v<Result>) {
            if (const nb::handle wanted = nb::type<Result>())
                throw InvalidArgument{message + ", but must return a " + nb::type_name(wanted).c_str()};
        }
        throw InvalidArgument{message + ", which is not what Yoke asks of it"};
    }
}

}  // namespace yoke::python

/// In place of nanobind's own, whose calls would not go through `call_python`.
template <typename Result, typename... Arguments>
struct nanobind::detail::type_caster<std::function<Result(Arguments...)>> {
    using ResultCaster = make_caster<std::conditional_t<std::is_void_v<Result>, void_type, Result>>;

    NB_TYPE_CASTER(std::function<Result(Arguments...)>, const_name("collections.abc.Callable[[") +
                                                            concat(make_caster<Arguments>::Name...) +
                                                            const_name("], ") + ResultCaster::Name + const_name("]"))

    bool from_python(handle object, std::uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
        if (PyCallable_Check(object.ptr()) == 0) return false;
        value = [function = yoke::python::as_owner(object)](Arguments... arguments) {
            const handle callable{function.get()};
            return yoke::python::call_python(
                [&] { return yoke::python::result_of<Result>(callable, callable(std::move(arguments)...)); });
        };
        return true;
    }
};
