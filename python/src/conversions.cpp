#include "binding.hpp"

namespace yoke::python {
namespace {

// NumPy's letters, in the order of DType::Kind.
constexpr std::string_view kind_letters = "biufcV";

std::string text_of(nb::handle object) {
    return nb::repr(object).c_str();
}

/// Anything that can index a list, but for a boolean.
std::optional<std::int64_t> read_integer(nb::handle object) {
    if (PyBool_Check(object.ptr()) || PyIndex_Check(object.ptr()) == 0 || is_numpy_array(object)) return std::nullopt;
    int overflow = 0;
    const std::int64_t value = PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
    if (overflow != 0) throw InvalidArgument{text_of(object) + " does not fit in 64 bits"};
    if (PyErr_Occurred() != nullptr) throw nb::python_error{};
    return value;
}

Number read_python_integer(nb::handle object) {
    if (std::int64_t value = 0; nb::try_cast(object, value)) return {value};
    if (std::uint64_t value = 0; nb::try_cast(object, value)) return {value};
    throw InvalidArgument{text_of(object) + " does not fit in 64 bits: if it stands for a real, write it as a float"};
}

}  // namespace

nb::handle numpy() {
    // Not a static's initialiser, whose lock a second thread could wait for while it holds the GIL.
    static nb::handle module;
    if (!module) module = nb::module_::import_("numpy").release();
    return module;
}

bool is_numpy_array(nb::handle object) {
    return !PyLong_CheckExact(object.ptr()) && nb::isinstance(object, numpy().attr("ndarray"));
}

bool is_numpy_scalar(nb::handle object) {
    return nb::isinstance(object, numpy().attr("generic"));
}

nb::str decoded(std::string_view text) {
    return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

nb::str repr_of_properties(nb::handle self) {
    const nb::object property = nb::module_::import_("builtins").attr("property");
    nb::list fields;
    for (const nb::handle name : self.type().attr("__dict__")) {
        if (nb::isinstance(self.type().attr(name), property))
            fields.append(nb::str("{}={!r}").format(name, self.attr(name)));
    }
    return nb::str("{}({})").format(self.type().attr("__qualname__"), nb::str(", ").attr("join")(fields));
}

template <>
std::optional<DType> read<DType>(nb::handle object) {
    if (object.is_none()) return std::nullopt;
    const nb::object type = numpy().attr("dtype")(object);
    const std::size_t kind = kind_letters.find(nb::str(type.attr("kind")).c_str());
    const auto size = nb::cast<std::size_t>(type.attr("itemsize"));
    if (kind == std::string_view::npos || size == 0 || nb::cast<bool>(type.attr("hasobject")))
        throw InvalidArgument{"a device cannot hold " + text_of(type) + ", only numbers and structs of them"};
    if (!nb::cast<bool>(type.attr("isnative")))
        throw InvalidArgument{text_of(type) + " has the wrong byte order: convert it with astype"};
    return DType{static_cast<DType::Kind>(kind), size};
}

nb::object to_python(DType dtype) {
    return numpy().attr("dtype")(kind_letters[static_cast<std::size_t>(dtype.kind)] + std::to_string(dtype.size));
}

template <>
std::optional<Shape> read<Shape>(nb::handle object) {
    const bool is_list = PyTuple_Check(object.ptr()) || PyList_Check(object.ptr());
    if (const std::optional<std::int64_t> extent = is_list ? std::nullopt : read_integer(object)) return Shape{*extent};
    if (!is_list && (PySequence_Check(object.ptr()) == 0 || PyUnicode_Check(object.ptr()))) return std::nullopt;
    Shape shape;
    for (const nb::handle item : object) {
        const std::optional<std::int64_t> extent = read_integer(item);
        if (!extent) return std::nullopt;
        shape.push_back(*extent);
    }
    return shape;
}

nb::object to_python(const Shape& shape) {
    return nb::tuple{nb::cast(std::vector(shape.begin(), shape.end()))};
}

template <>
std::optional<Axes> read<Axes>(nb::handle object) {
    if (object.is_none()) return Axes{};
    const std::optional<Shape> list = read<Shape>(object);
    if (list && list->rank() == 0) throw InvalidArgument{"axis is empty: name an axis, or pass None for all of them"};
    return list ? std::optional{Axes{*list}} : std::nullopt;
}

template <>
std::optional<LaunchSize> read<LaunchSize>(nb::handle object) {
    const std::optional<Shape> sizes = read<Shape>(object);
    if (!sizes) return std::nullopt;
    if (sizes->rank() < 1 || sizes->rank() > 3)
        throw InvalidArgument{"a launch has 1 to 3 sizes, x first, but got " + sizes->to_string()};
    const auto along = [&](std::size_t axis) { return axis < sizes->rank() ? (*sizes)[axis] : 1; };
    return LaunchSize{along(0), along(1), along(2)};
}

nb::object to_python(const LaunchSize& size) {
    return nb::make_tuple(size.x, size.y, size.z);
}

template <>
std::optional<Number> read<Number>(nb::handle object) {
    PyObject* const raw = object.ptr();
    // NumPy's float64 and complex128 are subclasses of Python's.
    if (!PyLong_Check(raw) && !PyFloat_CheckExact(raw) && is_numpy_scalar(object)) {
        const DType type = *read<DType>(object.attr("dtype"));
        const nb::object item = object.attr("item")();
        std::optional<Number> number = is_numpy_scalar(item) ? std::nullopt : read<Number>(item);
        if (number) number->dtype = type;
        return number;
    }
    if (PyBool_Check(raw)) return Number{raw == Py_True};
    if (PyLong_Check(raw)) return read_python_integer(object);
    if (PyFloat_Check(raw)) return Number{PyFloat_AsDouble(raw)};
    if (PyComplex_Check(raw)) return Number{std::complex{PyComplex_RealAsDouble(raw), PyComplex_ImagAsDouble(raw)}};
    return std::nullopt;
}

template <>
std::optional<Value> read<Value>(nb::handle object) {
    if (nb::isinstance<nb::str>(object)) return Value{nb::cast<std::string>(object)};
    const std::optional<Number> number = read<Number>(object);
    if (!number) return std::nullopt;
    if (const auto* const flag = std::get_if<bool>(&number->value)) return Value{*flag};
    if (const auto* const integer = std::get_if<std::int64_t>(&number->value)) return Value{*integer};
    if (const auto* const real = std::get_if<double>(&number->value)) return Value{*real};
    return std::nullopt;
}

nb::object to_python(const Value& value) {
    return std::visit([](const auto& held) { return nb::cast(held); }, value.variant());
}

template <>
std::optional<Config> read<Config>(nb::handle object) {
    if (!nb::hasattr(object, "items")) return std::nullopt;
    Config config;
    for (const nb::handle entry : object.attr("items")()) {
        const std::optional<Value> value = read<Value>(entry[1]);
        if (!value || !nb::isinstance<nb::str>(entry[0]))
            throw InvalidArgument{"a configuration maps names to ints, floats, bools or strings, but has " +
                                  text_of(entry)};
        config.set(nb::cast<std::string>(entry[0]), *value);
    }
    return config;
}

nb::object to_python(const Config& config) {
    nb::dict values;
    for (const auto& [name, value] : config) values[name.c_str()] = to_python(value);
    return values;
}

template <>
std::optional<Define> read<Define>(nb::handle object) {
    if (nb::isinstance<nb::str>(object)) return Define{nb::cast<std::string>(object)};
    const std::optional<Number> number = read<Number>(object);
    if (!number) return std::nullopt;
    if (number->dtype == dtype<float>) return Define{static_cast<float>(std::get<double>(number->value))};
    return std::visit(
        [](auto value) -> std::optional<Define> {
            if constexpr (std::is_arithmetic_v<decltype(value)>) return Define{value};
            return std::nullopt;
        },
        number->value);
}

template <>
std::optional<Computed> read<Computed>(nb::handle object) {
    if (const auto* const array = as<Array>(object)) return Computed{*array};
    if (nb::isinstance<Formula>(object)) throw nb::type_error(formula_is_no_array);
    return std::nullopt;
}

template <>
std::optional<Expression> read<Expression>(nb::handle object) {
    if (const auto* const array = as<Array>(object)) return Expression{*array};
    if (const auto* const formula = as<Formula>(object)) return formula->expression;
    if (const std::optional<Number> number = read<Number>(object)) {
        const Expression weak = std::visit([](auto value) { return Expression{value}; }, number->value);
        return number->dtype ? cast(weak, *number->dtype) : weak;
    }
    if (is_numpy_array(object) || nb::isinstance<nb::list>(object) || nb::isinstance<nb::tuple>(object))
        throw nb::type_error(
            "a list or a NumPy array is on the host: put it on the device with yoke.Array.copy_of(queue, array)");
    return std::nullopt;
}

nb::object to_python(const Expression& expression) {
    return nb::cast(Formula{expression});
}

}  // namespace yoke::python
