// Dimensions, slots, and the operations and sequences that Python can subclass.
#include "binding.hpp"

#include <nanobind/trampoline.h>

namespace yoke::python {
namespace {

/// A base class of the library's, whose `enqueue` is that of the Python object.
template <typename Base>
class Subclass final : public Base {
public:
    explicit Subclass(const CommandQueue& queue) : Base{queue} {}

    void enqueue_as_base() { Base::enqueue(); }

    nb::detail::trampoline nb_trampoline{this};

private:
    void enqueue() override {
        call_python([this] { nb_trampoline.base().attr("enqueue")(); });
    }
};

/// Reaches the protected `add_slot` of any operation.
struct WithSlots : Operation {
    using Operation::add_slot;
};

Slot add_slot(Operation& operation, std::string_view name, const nb::sequence& axes, DType dtype) {
    std::vector<Dimension> dimensions;
    for (const nb::handle axis : axes) {
        std::int64_t size = 0;
        if (!nb::isinstance<Dimension>(axis) && !nb::try_cast(axis, size))
            throw nb::type_error("a slot's axes must be integers or Dimensions");
        dimensions.push_back(nb::isinstance<Dimension>(axis) ? nb::cast<Dimension>(axis) : Dimension{size});
    }
    Slot (Operation::*const add)(std::string_view, DType, const detail::Axes&) = &WithSlots::add_slot;
    return (operation.*add)(name, dtype, dimensions);
}

std::vector<Sequence::Member> members_from(const nb::sequence& given) {
    if (nb::isinstance<nb::str>(given)) throw nb::type_error("the members must be a list of names, not one name");
    std::vector<Sequence::Member> members;
    for (const nb::handle member : given) {
        const bool is_name = nb::isinstance<nb::str>(member);
        if (!is_name && !nb::isinstance<Sequence::Member>(member))
            throw nb::type_error("a member must be a slot's name, or Sequence.optional of one");
        members.push_back(is_name ? Sequence::Member{nb::cast<std::string>(member)}
                                  : nb::cast<Sequence::Member>(member));
    }
    return members;
}

void bind_slots(nb::module_& module) {
    nb::class_<Dimension>(module, "Dimension",
                          "An axis. Slots that share one, or whose dimensions are linked, are padded alike.")
        .def(
            "__init__",
            [](Dimension* self, std::int64_t size, std::int64_t minimum, std::int64_t round, std::int64_t alignment,
               std::int64_t hint, bool exact) {
                new (self) Dimension{size, {minimum, round, alignment, hint, exact}};
            },
            "size"_a, nb::kw_only(), "minimum"_a = 0, "round"_a = 1, "alignment"_a = 1, "hint"_a = 1, "exact"_a = false,
            "The padded size is at least `minimum`, at least the size rounded up to a multiple of `round`, a multiple "
            "of\n"
            "`alignment`, and preferably of `hint`. With `exact` it is no more than that.")
        .def_prop_ro("size", &Dimension::size)
        .def_prop_ro("required_padded_size", &Dimension::required_padded_size)
        .def_prop_ro("frozen", &Dimension::frozen, "Whether an array has been bound to a slot that has it.")
        .def("link", &Dimension::link, "other"_a, "Gives both dimensions the needs of both, for good.")
        .def("__repr__", &repr_of_properties);
    nb::class_<Slot>(module, "Slot", "The place of one array in an operation.")
        .def_prop_ro("dtype", &Slot::dtype)
        .def_prop_ro("shape", &Slot::shape)
        .def_prop_ro("padded_shape", &Slot::padded_shape)
        .def_prop_ro("required_bytes", &Slot::required_bytes)
        .def_prop_ro("bound", &Slot::bound)
        .def("dimension", &Slot::dimension, "axis"_a, "One of its axes.")
        .def("array", &Slot::array, "The bound array.")
        .def("bind", &Slot::bind, "array"_a, "Binds an array that meets its needs, in place of any other.")
        .def("allocate_in", &Slot::allocate_in, "memory"_a, "Chooses the memory that it gets if it is left unbound.")
        .def("make_array", &Slot::make_array, "memory"_a = nb::none(), without_gil,
             "Allocates a matching array without binding it.")
        .def("__repr__", &repr_of_properties);
}

void bind_sequences(nb::module_& module) {
    nb::class_<Sequence, Operation, Subclass<Sequence>> sequences(
        module, "Sequence", "Runs its children in order. Their slots are its own, as 'child:slot'.");
    nb::class_<Sequence::Member>{sequences, "Member", "What Sequence.optional gives."};
    sequences
        .def(
            "__init__", [](Sequence* self, const CommandQueue& queue) { new (self) Subclass<Sequence>{queue}; },
            "queue"_a)
        .def(
            "adopt",
            [](Sequence& sequence, std::string_view name, std::shared_ptr<Operation> child) {
                sequence.adopt(name, std::move(child));
            },
            "name"_a, "child"_a, "Adds an operation that has this sequence's queue.")
        .def(
            "add",
            [](Sequence& sequence, std::string_view name, const nb::callable& type, const nb::args& arguments,
               const nb::kwargs& keywords) {
                nb::object child = type(CommandQueue{sequence.queue()}, *arguments, **keywords);
                if (!nb::isinstance<Operation>(child)) throw nb::type_error("a child must be an Operation");
                sequence.adopt(name, nb::cast<std::shared_ptr<Operation>>(child));
                return child;
            },
            nb::sig("def add(self, name: str, type: collections.abc.Callable[..., Operation], /, *args: object, "
                    "**kwargs: object) -> typing.Any"),
            "Adds type(self.queue, *args, **kwargs), and returns it.")
        .def_static("optional", &Sequence::optional, "slot"_a, "A member that is left out if there is no such slot.")
        .def(
            "connect",
            [](Sequence& sequence, std::string_view name, const nb::sequence& members) {
                sequence.connect(name, members_from(members));
            },
            "name"_a, "members"_a, "Joins slots into one, which is also known as `name`.")
        .def(
            "alias",
            [](Sequence& sequence, std::string_view name, const nb::sequence& members) {
                sequence.alias(name, members_from(members));
            },
            "name"_a, "members"_a, "Makes slots of any shape and dtype start at the same byte.")
        .def("to_graphviz", &Sequence::to_graphviz, "A drawing of the children and their slots.")
        .def(
            "enqueue",
            [](Sequence& sequence) {
                auto* const subclass = dynamic_cast<Subclass<Sequence>*>(&sequence);
                if (subclass == nullptr) throw InvalidArgument{"`enqueue` is for subclasses to override: call `run`"};
                subclass->enqueue_as_base();
            },
            without_gil, "Enqueues the children's work.");
}

}  // namespace

void bind_operations(nb::module_& module) {
    bind_slots(module);
    nb::class_<Operation, Subclass<Operation>>(
        module, "Operation",
        "Work on the arrays in named slots. A subclass calls add_slot in __init__, and overrides enqueue.")
        .def(
            "__init__", [](Operation* self, const CommandQueue& queue) { new (self) Subclass<Operation>{queue}; },
            "queue"_a)
        .def_prop_ro("queue", &Operation::queue, nb::rv_policy::copy)
        .def("add_slot", &add_slot, "name"_a, "shape"_a, "dtype"_a, "Adds a slot whose axes are sizes or Dimensions.")
        .def("slot", &Operation::slot, "name"_a, "A child's slots are named 'child:slot'.")
        .def("slot_names", &Operation::slot_names, "What `slot` takes.")
        .def("bind", &Operation::bind, "name"_a, "array"_a, "Binds an array to a slot.")
        .def(
            "array", [](const Operation& operation, std::string_view name) { return operation.array(name); }, "name"_a,
            "The array that is bound to a slot.")
        .def_prop_ro("required_bytes", &Operation::required_bytes, "The memory that all the slots need.")
        .def("allocate", &Operation::allocate, without_gil, "Gives each unbound slot a new array.")
        .def("run", &Operation::run, without_gil, "Allocates, and enqueues the work.")
        .def(
            "enqueue",
            [](const Operation& /*operation*/) {
                PyErr_SetString(PyExc_NotImplementedError,
                                "a subclass of Operation must define enqueue, and callers use run");
                throw nb::python_error{};
            },
            "Puts the work on the queue. Every slot is bound.")
        .def("__repr__", [](nb::handle self) {
            return nb::str("<{} with the slots {}>")
                .format(self.type().attr("__qualname__"), self.attr("slot_names")());
        });
    bind_sequences(module);
}

}  // namespace yoke::python
