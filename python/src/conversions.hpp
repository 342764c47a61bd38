// The library's values as Python's own: dtypes as NumPy's, shapes as tuples, configurations as dicts, and so on.
#pragma once

#include <yoke/yoke.hpp>

#include <nanobind/nanobind.h>

#include <complex>
#include <variant>

namespace yoke::python {

namespace nb = nanobind;

/// A number of Python's or of NumPy's.
struct Number {
    std::variant<bool, std::int64_t, std::uint64_t, double, std::complex<double>> value;
    std::optional<DType> dtype{};  ///< Only NumPy's have one.
};

/// One of Yoke's arrays, or a NumPy array that is borrowed for the call.
struct AnyArray {
    Array array;
};

/// One of Yoke's arrays, where a caller might well try an expression.
struct Computed {
    Array array;
};

/// NumPy's `axis=`. With None it is empty, which to the library means every axis.
struct Axes {
    Shape list;
};

/// What Python knows as an Expression. In a function's signature, that type also takes arrays and numbers.
struct Formula {
    Expression expression;
};

inline constexpr const char* formula_is_no_array =
    "an Expression is only a formula, and holds no values: compute it with queue.eval(expression), and fetch that with "
    ".get(queue)";

/// Null unless the object is of this bound class.
template <typename T>
const T* as(nb::handle object) {
    const T* value = nullptr;
    return nb::try_cast(object, value, false) ? value : nullptr;
}

// `read` is empty for an object of another kind, and throws for one of the right kind that the library cannot take.
template <typename T>
std::optional<T> read(nb::handle object);

nb::object to_python(DType dtype);
nb::object to_python(const Shape& shape);
nb::object to_python(const LaunchSize& size);
nb::object to_python(const Value& value);
nb::object to_python(const Config& config);
nb::object to_python(const Expression& expression);

/// A compiler's log need not be UTF-8.
nb::str decoded(std::string_view text);

nb::handle numpy();
bool is_numpy_array(nb::handle object);
bool is_numpy_scalar(nb::handle object);

/// Others must not write such an array.
bool repeats_elements(const Array& array);

/// `__array_interface__` or the like, for an array whose buffer starts at this address.
nb::dict describe_memory(const Array& array, const void* buffer_start);

/// Shares the elements of an array that the host can address, and keeps them alive.
nb::object as_numpy(const Array& array);

/// A copy, in ordinary host memory, of whatever `numpy.asarray` takes.
Array host_copy_of(nb::handle values);

/// Strides in bytes, or None for a dense array, as strides in elements.
Strides element_strides(nb::handle byte_strides, const Shape& shape, DType dtype);

/// Converts while the GIL is held. A failure is thrown when the value is used, as a caster itself cannot throw.
template <typename T>
class Caster {
public:
    using Value = T;
    template <typename Wanted>
    using Cast = nb::detail::movable_cast_t<Wanted>;

    bool from_python(nb::handle object, std::uint32_t /*flags*/, nb::detail::cleanup_list* /*cleanup*/) noexcept {
        try {
            value_ = read<T>(object);
        } catch (...) {
            failure_ = std::current_exception();
        }
        return value_ || failure_;
    }

    static nb::handle from_cpp(const T& value, nb::rv_policy /*policy*/,
                               nb::detail::cleanup_list* /*cleanup*/) noexcept {
        try {
            return to_python(value).release();
        } catch (nb::python_error& error) {
            error.restore();
            return {};
        }
    }

    template <typename Wanted>
    [[nodiscard]] bool can_cast() const noexcept {
        return !failure_;
    }

    explicit operator T&() {
        if (failure_) std::rethrow_exception(failure_);
        return *value_;
    }
    explicit operator T&&() { return std::move(static_cast<T&>(*this)); }

private:
    std::optional<T> value_;
    std::exception_ptr failure_;
};

}  // namespace yoke::python

// The two names are the type's in the stubs, as an argument and as a result.
#define YOKE_CASTER(Type, taken, given)                                       \
    template <>                                                               \
    std::optional<Type> yoke::python::read<Type>(nanobind::handle object);    \
    template <>                                                               \
    struct nanobind::detail::type_caster<Type> : yoke::python::Caster<Type> { \
        static constexpr auto Name = io_name(taken, given);                   \
    }

#define YOKE_INTEGERS "int | collections.abc.Sequence[int]"
#define YOKE_VALUE "bool | int | float | str"
YOKE_CASTER(yoke::DType, "numpy.typing.DTypeLike", "numpy.dtype[typing.Any]");
YOKE_CASTER(yoke::Shape, YOKE_INTEGERS, "tuple[int, ...]");
YOKE_CASTER(yoke::LaunchSize, YOKE_INTEGERS, "tuple[int, int, int]");
YOKE_CASTER(yoke::Value, YOKE_VALUE, YOKE_VALUE);
YOKE_CASTER(yoke::Config, "collections.abc.Mapping[str, typing.Any]", "dict[str, typing.Any]");
YOKE_CASTER(yoke::Define, YOKE_VALUE " | numpy.generic", "str");
YOKE_CASTER(yoke::Expression, "yoke.Expression | yoke.Array | complex | numpy.generic", "yoke.Expression");
YOKE_CASTER(yoke::python::Number, "complex | numpy.generic", "complex");
YOKE_CASTER(yoke::python::AnyArray, "yoke.Array | numpy.typing.NDArray[typing.Any]", "yoke.Array");
YOKE_CASTER(yoke::python::Computed, "yoke.Array", "yoke.Array");
YOKE_CASTER(yoke::python::Axes, YOKE_INTEGERS " | None", "tuple[int, ...]");
#undef YOKE_CASTER
#undef YOKE_INTEGERS
#undef YOKE_VALUE
