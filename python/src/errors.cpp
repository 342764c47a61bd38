// Exceptions, in both directions.
#include "binding.hpp"

namespace yoke::python {
namespace {

/// Not a std::exception, so that nothing in the library catches it.
struct Interruption {
    nb::python_error error;
};

template <typename Failure>
nb::handle type_of;

template <typename Failure>
void define(nb::module_& module, const char* name, const nb::tuple& bases, const char* doc) {
    type_of<Failure> = PyErr_NewExceptionWithDoc(("yoke." + std::string{name}).c_str(), doc, bases.ptr(), nullptr);
    if (!type_of<Failure>) throw nb::python_error{};
    module.attr(name) = type_of<Failure>;
    // The latest is tried first, so a subclass must come after its base.
    nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
        try {
            std::rethrow_exception(thrown);
        } catch (const Failure& failure) {
            const nb::object raised = type_of<Failure>(decoded(failure.what()));
            if constexpr (std::same_as<Failure, CompileError>) raised.attr("log") = decoded(failure.log());
            PyErr_SetObject(type_of<Failure>.ptr(), raised.ptr());
        }
    });
}

template <typename... Builtins>
nb::tuple error_and(Builtins... builtins) {
    return nb::make_tuple(type_of<Error>, nb::handle{builtins}...);
}

}  // namespace

void throw_to_library(nb::python_error& error) {
    if (!error.matches(PyExc_Exception)) throw Interruption{std::move(error)};
    if (error.matches(type_of<DeviceLost>)) throw DeviceLost{nb::str(error.value()).c_str()};
    if (error.matches(type_of<OutOfMemory>)) throw OutOfMemory{nb::str(error.value()).c_str()};
    throw std::move(error);
}

void bind_errors(nb::module_& module) {
    define<Error>(module, "Error", nb::make_tuple(nb::handle{PyExc_RuntimeError}), "The base of Yoke's exceptions.");
    define<InvalidArgument>(module, "InvalidArgument", error_and(PyExc_ValueError),
                            "The call was wrong, and changed nothing.");
    define<NoDevice>(module, "NoDevice", error_and(), "No device fits the choice.");
    define<OutOfMemory>(module, "OutOfMemory", error_and(PyExc_MemoryError),
                        "The device or the host has too little memory.");
    define<Unsupported>(module, "Unsupported", error_and(PyExc_NotImplementedError),
                        "This device or backend lacks the feature.");
    define<DeviceLost>(module, "DeviceLost", error_and(), "The device failed while running work.");
    define<CompileError>(module, "CompileError", error_and(),
                         "A program did not compile. `log` has the compiler's messages.");
    type_of<CompileError>.attr("log") = "";
    nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
        try {
            std::rethrow_exception(thrown);
        } catch (Interruption& interruption) {
            interruption.error.restore();
        }
    });
}

}  // namespace yoke::python
