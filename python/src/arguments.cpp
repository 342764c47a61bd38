#include "arguments.hpp"

#include "binding.hpp"

namespace yoke::python {
namespace {

constexpr std::nullptr_t absent_array = nullptr;

}  // namespace

LaunchArguments::LaunchArguments(const nb::args& objects) {
    arguments_.reserve(objects.size());
    numbers_.reserve(objects.size());
    for (const nb::handle object : objects) arguments_.push_back(convert(object));
}

Argument LaunchArguments::convert(nb::handle object) {
    // The usual ones come first.
    const bool is_plain_number = PyLong_Check(object.ptr()) || PyFloat_CheckExact(object.ptr());
    if (const auto* const array = is_plain_number ? nullptr : as<Array>(object)) return *array;
    if (!is_plain_number && is_numpy_scalar(object)) {
        const nb::bytes& bytes = typed_values_.emplace_back(nb::cast<nb::bytes>(object.attr("tobytes")()));
        return {*read<DType>(object.attr("dtype")), bytes.data()};
    }
    if (const std::optional<Number> number = read<Number>(object))
        return std::visit([](const auto& value) { return Argument::weak(value); },
                          numbers_.emplace_back(*number).value);
    if (object.is_none()) return absent_array;
    if (const auto* const buffer = as<Buffer>(object)) return *buffer;
    if (const auto* const texture = as<Texture>(object)) return *texture;
    if (const auto* const local = as<LocalMemory>(object)) return *local;
    if (nb::bytes bytes; nb::try_cast(object, bytes, false) && bytes.size() != 0)
        return {DType{DType::Kind::opaque, bytes.size()}, bytes.data()};

    const std::string why = nb::isinstance<Formula>(object) ? formula_is_no_array
                            : is_numpy_array(object)
                                ? "a NumPy array is on the host: pass yoke.Array.copy_of(queue, array)"
                                : "a kernel cannot take a " + std::string{nb::inst_name(object).c_str()};
    throw nb::type_error(("argument " + std::to_string(arguments_.size() + 1) + ": " + why).c_str());
}

}  // namespace yoke::python
