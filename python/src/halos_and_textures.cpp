// The two other kinds of array.
#include "binding.hpp"

namespace yoke::python {
namespace {

void bind_halos(nb::module_& module) {
    // HaloArray<T> is a typed shell over this.
    using Halo = detail::Halo;
    bind_enum<Side>(module, "Side", "An end of an axis.", {{"low", Side::low}, {"high", Side::high}});
    nb::class_<Halo>(module, "HaloArray",
                     "An array of 1 to 3 axes with ghost cells round its interior. Each part is a view.")
        .def(
            "__init__",
            [](Halo* self, const CommandQueue& queue, const Shape& shape, const Shape& halo, DType dtype,
               const std::optional<Shape>& padded_shape, Memory memory) {
                new (self) Halo{queue, dtype, shape, halo, {padded_shape.value_or(Shape{}), memory}};
            },
            "queue"_a, "shape"_a, "halo"_a, "dtype"_a, nb::kw_only(), "padded_shape"_a = nb::none(),
            "memory"_a = Memory::device, without_gil,
            "Allocates it, and enqueues its zeroing. `shape` is the interior's.")
        .def(
            "set",
            [](const Halo& array, const CommandQueue& queue, const AnyArray& values) {
                call_waiting(queue, [&] { array.set(queue, values.array); });
            },
            "queue"_a, "values"_a, "Copies values into the interior or the whole, whichever they fit, and waits.")
        .def_prop_ro("shape", &Halo::shape)
        .def_prop_ro("halo", &Halo::halo)
        .def_prop_ro(
            "pitch", [](const Halo& array) { return array.whole().padded_shape()[array.shape().rank() - 1]; },
            "The elements from one row to the next.")
        .def_prop_ro("whole", &Halo::whole, nb::rv_policy::copy,
                     "The interior with its ghost cells, to pass to a kernel.")
        .def_prop_ro("interior", &Halo::interior)
        .def("region", &Halo::region, "start"_a, "extents"_a, "Any box. `start` is negative in the low halo.")
        .def(
            "edge", [](const Halo& array, std::size_t axis, Side side) { return array.strip(axis, side, false); },
            "axis"_a, "side"_a, "The cells that a neighbour needs.")
        .def(
            "ghost", [](const Halo& array, std::size_t axis, Side side) { return array.strip(axis, side, true); },
            "axis"_a, "side"_a, "The cells that hold a neighbour's edge.")
        .def("__repr__", [](const Halo& array) {
            return nb::str("<yoke.HaloArray {} {} with halo {}>")
                .format(array.whole().dtype().name(), array.shape(), array.halo());
        });
}

void bind_textures(nb::module_& module) {
    bind_enum<Filter>(module, "Filter", "How a texture is sampled.",
                      {{"nearest", Filter::nearest}, {"linear", Filter::linear}});
    bind_enum<AddressMode>(module, "AddressMode", "What a coordinate outside a texture reads.",
                           {{"clamp", AddressMode::clamp},
                            {"zero", AddressMode::zero},
                            {"wrap", AddressMode::wrap},
                            {"mirror", AddressMode::mirror}});
    nb::class_<Texture>(module, "Texture", "A read-only image that kernels sample.")
        .def(
            "__init__",
            [](Texture* self, const Context& context, const Shape& shape, DType dtype, int components, bool layered,
               Filter filter, AddressMode address, bool normalized_coordinates, bool normalized_values) {
                new (self) Texture{context,
                                   {dtype, components},
                                   shape,
                                   {layered, filter, address, normalized_coordinates, normalized_values}};
            },
            "context"_a, "shape"_a, "dtype"_a, nb::kw_only(), "components"_a = 1, "layered"_a = false,
            "filter"_a = Filter::nearest, "address"_a = AddressMode::clamp, "normalized_coordinates"_a = false,
            "normalized_values"_a = false, without_gil,
            "Allocates an uninitialised texture of 1 to 3 axes, of which x is the last.")
        .def_prop_ro("shape", &Texture::shape)
        .def_prop_ro("dtype", [](const Texture& texture) { return texture.format().dtype; })
        .def_prop_ro("components", [](const Texture& texture) { return texture.format().components; })
        .def(
            "set",
            [](const Texture& texture, const CommandQueue& queue, const AnyArray& src) {
                call_waiting(queue, [&] { texture.set(queue, src.array); });
            },
            "queue"_a, "src"_a, "Copies texels in, and waits. Several components are a last axis of `src`.")
        .def(
            "get",
            [](const Texture& texture, const CommandQueue& queue) {
                std::optional<Array> copy;
                call_waiting(queue, [&] { copy = texture.get(queue); });
                return as_numpy(*copy);
            },
            "queue"_a, nb::sig("def get(self, queue: yoke.CommandQueue) -> numpy.typing.NDArray[typing.Any]"),
            "Waits, and returns the texels as a new NumPy array.")
        .def("__repr__", [](const Texture& texture) {
            return nb::str("<yoke.Texture {} x {} {}>")
                .format(texture.format().components, texture.format().dtype.name(), texture.shape());
        });
}

}  // namespace

void bind_halos_and_textures(nb::module_& module) {
    bind_halos(module);
    bind_textures(module);
}

}  // namespace yoke::python
