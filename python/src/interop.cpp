// Native handles, and the CUDA array interface.
#include "interop.hpp"

#include "binding.hpp"

namespace yoke::python {
namespace {

/// One for each context that has lent an array, so that lending it again adds no queue.
std::shared_ptr<CommandQueue> default_queue_of(const Context& context) {
    static auto* const queues = new std::vector<std::weak_ptr<CommandQueue>>;
    std::erase_if(*queues, [](const auto& known) { return known.expired(); });
    for (const auto& known : *queues) {
        if (auto queue = known.lock(); queue && queue->context() == context) return queue;
    }
    auto queue = std::make_shared<CommandQueue>(adopt_queue(context, nullptr, {.name = "other libraries"}));
    queues->push_back(queue);
    return queue;
}

nb::dict cuda_array_interface(nb::handle self) {
    const auto& array = nb::cast<const Array&>(self);
    if (!cuda_device_of(array)) throw nb::attribute_error("this array is not in the memory of a CUDA device");
    // PyTorch and JAX ignore a stream that they are told to wait for.
    finish_work_on(array);
    nb::keep_alive_obj(self, nb::cast(hand_over(array, default_stream)));
    nb::dict interface = describe_memory(array, device_address(array));
    if (array.size() == 0) interface["data"] = nb::make_tuple(0, false);
    interface["stream"] = default_stream;
    return interface;
}

Array from_cuda_array_interface(const CommandQueue& queue, nb::handle source) {
    const Context context = queue.context();
    if (!context.device().info().ordinal) throw Unsupported{"CUDA memory needs a queue of the CUDA backend"};
    const nb::object interface = source.attr("__cuda_array_interface__");
    const auto optional = [&](const char* key) { return interface.attr("get")(key); };
    if (!optional("mask").is_none()) throw InvalidArgument{"an array with a mask cannot be shared"};
    const DType type = *read<DType>(interface["typestr"]);
    const auto shape = nb::cast<Shape>(interface["shape"]);
    if (nb::bool_{interface["data"][1]}) throw InvalidArgument{read_only_is_not_shared};
    const std::shared_ptr<void> owner = as_owner(source);
    Array array = over_foreign_memory(
        nb::cast<std::intptr_t>(interface["data"][0]), type, shape, element_strides(optional("strides"), shape, type),
        [&](std::span<std::byte> bytes) { return adopt_buffer(context, bytes.data(), bytes.size(), owner); });
    // Producers of version 2 name no stream, and most work on the default one.
    const auto stream = optional("stream").is_none() ? default_stream : nb::cast<std::intptr_t>(optional("stream"));
    queue.wait_for(adopt_queue(context, as_pointer(stream == default_stream ? 0 : stream)).marker());
    return array;
}

template <typename Handle>
std::intptr_t handle_of(const Handle& object) {
    return reinterpret_cast<std::intptr_t>(native_handle(object));
}

}  // namespace

void* as_pointer(std::intptr_t address) noexcept {
    return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr): Python has it as a number.
}

void* device_address(const Array& array) {
    const WithoutGil released;
    return native_handle(array.buffer());
}

void finish_work_on(const Array& array) {
    const CommandQueue queue{array.buffer().context()};
    queue.wait_for_work_on(array.buffer());
    wait_for(queue.marker());
}

std::optional<int> cuda_device_of(const Array& array) {
    if (array.memory() == Memory::host || array.memory() == Memory::pinned) return std::nullopt;
    return array.buffer().context().device().info().ordinal;
}

std::shared_ptr<CommandQueue> hand_over(const Array& array, std::optional<std::intptr_t> stream) {
    const Context context = array.buffer().context();
    std::shared_ptr<CommandQueue> usual = default_queue_of(context);
    const WithoutGil released;
    if (stream)
        (stream == default_stream ? *usual : adopt_queue(context, as_pointer(*stream)))
            .wait_for_work_on(array.buffer());
    return usual;
}

Array over_foreign_memory(std::intptr_t first, DType dtype, const Shape& shape, const Strides& strides,
                          const std::function<Buffer(std::span<std::byte>)>& place) {
    // Borrowing only works out the span, and touches no element.
    const Array outline = Array::borrow(as_pointer(first), dtype, shape, strides);
    const WithoutGil released;
    return {place(outline.buffer().host()), dtype, shape, {.offset = outline.offset(), .strides = strides}};
}

void bind_interop(nb::module_& module) {
    module
        .def("native_handle", &handle_of<Context>, "object"_a, without_gil,
             "The driver's own handle as a number: for a CUDA buffer, its address.")
        .def("native_handle", &handle_of<CommandQueue>, "object"_a, without_gil)
        .def("native_handle", &handle_of<Event>, "object"_a, without_gil)
        .def("native_handle", &handle_of<Buffer>, "object"_a, without_gil)
        .def(
            "adopt_context",
            [](const Device& device, std::intptr_t native) { return adopt_context(device, as_pointer(native)); },
            "device"_a, "native"_a, without_gil, "A context over a CUcontext or a cl_context.")
        .def(
            "adopt_queue",
            [](const Context& context, std::intptr_t native, bool profiling, const std::string& name) {
                return adopt_queue(context, as_pointer(native), {profiling, name});
            },
            "context"_a, "native"_a, nb::kw_only(), "profiling"_a = false, "name"_a = "", without_gil,
            "A queue over a cl_command_queue, or over a CUstream that outlives it.")
        .def(
            "adopt_event",
            [](const Context& context, std::intptr_t native) { return adopt_event(context, as_pointer(native)); },
            "context"_a, "native"_a, without_gil, "An event over a CUevent or a cl_event that has been recorded.")
        .def(
            "adopt_buffer",
            [](const Context& context, std::intptr_t native, std::size_t size, nb::handle owner) {
                return adopt_buffer(context, as_pointer(native), size, owner.is_none() ? nullptr : as_owner(owner));
            },
            "context"_a, "native"_a, "size"_a, "owner"_a = nb::none(),
            "Device memory that others allocated. `owner` is kept until its work has ended.")
        .def(
            "register_host_memory",
            [](const Context& context, nb::handle values) {
                if (!is_numpy_array(values) || !nb::cast<bool>(values.attr("flags").attr("writeable")))
                    throw nb::type_error("only a NumPy array that can be written can be registered");
                const Array host = read<AnyArray>(values)->array;
                const std::shared_ptr<void> owner = as_owner(values);
                const WithoutGil released;
                const Buffer pinned = register_host_memory(context, host.buffer().host(), owner);
                return Array{pinned, host.dtype(), host.shape(), {.offset = host.offset(), .strides = host.strides()}};
            },
            "context"_a, "array"_a,
            "A NumPy array's own elements as an Array in pinned memory, so that copies need not wait.")
        .def("from_cuda_array_interface", &from_cuda_array_interface, "queue"_a, "source"_a,
             "Shares the elements of another library's CUDA array. The queue waits for that library's work on them.");
    bound<Array>().def_prop_ro("__cuda_array_interface__", &cuda_array_interface);
}

}  // namespace yoke::python
