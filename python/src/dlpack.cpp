// DLPack 1.0, by which array libraries lend each other memory.
#include "binding.hpp"
#include "interop.hpp"

#include <nanobind/ndarray.h>

namespace yoke::python {
namespace {

using Tensor = nb::dlpack::dltensor;

// The protocol's two envelopes. A capsule is renamed by the consumer that takes over the duty to call `release`.
struct Unversioned {
    static constexpr const char* name = "dltensor";
    static constexpr const char* name_once_taken = "used_dltensor";

    Tensor tensor{};
    void* lender = nullptr;
    void (*release)(Unversioned*) = nullptr;
};

struct Versioned {
    static constexpr const char* name = "dltensor_versioned";
    static constexpr const char* name_once_taken = "used_dltensor_versioned";
    static constexpr std::uint64_t read_only = 1;

    std::uint32_t major = 1;
    std::uint32_t minor = 0;
    void* lender = nullptr;
    void (*release)(Versioned*) = nullptr;
    std::uint64_t flags = 0;
    Tensor tensor{};
};

enum DeviceType : std::int32_t { cpu = 1, cuda = 2, cuda_pinned = 3, opencl = 4, cuda_managed = 13 };
constexpr std::intptr_t no_ordering = -1;

// DLPack's codes, in the order of DType::Kind.
constexpr std::array<std::uint8_t, 5> type_codes{6, 0, 1, 2, 5};

std::pair<std::int32_t, std::int32_t> device_of(const Array& array) {
    if (const std::optional<int> ordinal = cuda_device_of(array)) return {cuda, *ordinal};
    return {array.memory() == Memory::device || array.memory() == Memory::shared ? opencl : cpu, 0};
}

/// What a consumer holds. It needs no Python object, so it can end on any thread and at any time.
template <typename Envelope>
struct Loan {
    std::shared_ptr<CommandQueue> consumers_queue;  // It must outlive the array.
    Array array;
    std::vector<std::int64_t> shape{array.shape().begin(), array.shape().end()};
    std::vector<std::int64_t> strides{array.strides().begin(), array.strides().end()};
    Envelope envelope{};
};

template <typename Envelope>
nb::object lend(const Array& array, void* buffer_start, std::shared_ptr<CommandQueue> consumers_queue) {
    auto* const loan = new Loan<Envelope>{std::move(consumers_queue), array};
    const DType type = array.dtype();
    const auto [device_type, ordinal] = device_of(array);
    // Most consumers ignore `byte_offset`.
    loan->envelope.tensor = {
        static_cast<std::byte*>(buffer_start) + array.offset() * static_cast<std::int64_t>(type.size),
        {device_type, ordinal},
        static_cast<std::int32_t>(array.rank()),
        {type_codes.at(static_cast<std::size_t>(type.kind)), static_cast<std::uint8_t>(8 * type.size), 1},
        loan->shape.data(),
        loan->strides.data(),
        0};
    if constexpr (std::same_as<Envelope, Versioned>)
        loan->envelope.flags = repeats_elements(array) ? Versioned::read_only : 0;
    loan->envelope.lender = loan;
    loan->envelope.release = [](Envelope* envelope) { delete static_cast<Loan<Envelope>*>(envelope->lender); };
    return nb::steal(PyCapsule_New(&loan->envelope, Envelope::name, [](PyObject* capsule) {
        if (PyCapsule_IsValid(capsule, Envelope::name) == 0) return;
        auto* const untaken = static_cast<Envelope*>(PyCapsule_GetPointer(capsule, Envelope::name));
        untaken->release(untaken);
    }));
}

using Pair = std::optional<std::pair<std::int32_t, std::int32_t>>;

nb::object to_dlpack(const Array& array, std::optional<std::intptr_t> stream, Pair max_version, Pair device,
                     std::optional<bool> copy) {
    if (copy == true || (device && device != device_of(array)))
        throw nb::buffer_error("Yoke lends an array only where it is, with no copy");
    if (array.dtype().kind == DType::Kind::opaque || array.dtype().size > 16)
        throw nb::buffer_error("DLPack has no such dtype");
    if (device_of(array).first == opencl)
        throw nb::buffer_error("other libraries cannot use OpenCL's device memory: fetch it with array.get(queue)");

    std::shared_ptr<CommandQueue> consumers_queue;
    if (cuda_device_of(array)) {
        // A consumer that names no stream, or 0, means the default one.
        const std::intptr_t named = stream.value_or(0) == 0 ? default_stream : *stream;
        consumers_queue = hand_over(array, named == no_ordering ? std::nullopt : std::optional{named});
    } else if (array.memory() != Memory::host) {
        finish_work_on(array);
    }
    void* const start = consumers_queue ? device_address(array) : array.buffer().host().data();
    return max_version && max_version->first >= 1 ? lend<Versioned>(array, start, consumers_queue)
                                                  : lend<Unversioned>(array, start, consumers_queue);
}

DType dtype_of(const Tensor& tensor) {
    const auto* const code = std::ranges::find(type_codes, tensor.dtype.code);
    if (code == type_codes.end() || tensor.dtype.lanes != 1 || tensor.dtype.bits % 8 != 0)
        throw InvalidArgument{"Yoke has no dtype for DLPack's type " + std::to_string(tensor.dtype.code) + " of " +
                              std::to_string(tensor.dtype.bits) + " bits"};
    return {static_cast<DType::Kind>(code - type_codes.begin()), tensor.dtype.bits / 8U};
}

template <typename Envelope>
Array borrow(const Context& context, nb::handle capsule) {
    auto* const envelope = static_cast<Envelope*>(PyCapsule_GetPointer(capsule.ptr(), Envelope::name));
    if (envelope == nullptr) throw nb::python_error{};
    if constexpr (std::same_as<Envelope, Versioned>) {
        if (envelope->major != 1) throw InvalidArgument{"the array comes in a later version of DLPack than 1"};
        if ((envelope->flags & Versioned::read_only) != 0) throw InvalidArgument{read_only_is_not_shared};
    }
    PyCapsule_SetName(capsule.ptr(), Envelope::name_once_taken);
    const std::shared_ptr<void> owner{envelope, [](Envelope* taken) {
                                          // A lender's own release may need the interpreter.
                                          if (taken->release != nullptr && Py_IsInitialized() != 0)
                                              taken->release(taken);
                                      }};
    const Tensor& tensor = envelope->tensor;
    const auto rank = static_cast<std::size_t>(tensor.ndim);
    const Shape shape{std::span<const std::int64_t>{tensor.shape, rank}};
    const DType type = dtype_of(tensor);
    const Strides strides = tensor.strides != nullptr ? Strides{std::span<const std::int64_t>{tensor.strides, rank}}
                                                      : element_strides(nb::none(), shape, type);
    const bool on_host = tensor.device.device_type == cpu || tensor.device.device_type == cuda_pinned;
    return over_foreign_memory(
        reinterpret_cast<std::intptr_t>(tensor.data) + static_cast<std::intptr_t>(tensor.byte_offset), type, shape,
        strides, [&](std::span<std::byte> bytes) {
            return on_host ? register_host_memory(context, bytes, owner)
                           : adopt_buffer(context, bytes.data(), bytes.size(), owner);
        });
}

Array from_dlpack(const CommandQueue& queue, nb::handle source) {
    if (!nb::hasattr(source, "__dlpack__")) throw nb::type_error("from_dlpack needs an array that has __dlpack__");
    const Context context = queue.context();
    const nb::object place = source.attr("__dlpack_device__")();
    const auto type = nb::cast<int>(place[0]);
    const bool on_host = type == cpu || type == cuda_pinned;
    if (!on_host &&
        ((type != cuda && type != cuda_managed) || nb::cast<int>(place[1]) != context.device().info().ordinal))
        throw InvalidArgument{"the array is on DLPack's device " + std::string{nb::repr(place).c_str()} +
                              ", but the queue is on " + context.device().info().name + ", through " +
                              context.device().info().backend};

    const nb::object stream =
        on_host ? nb::none()
                : nb::cast(std::max(reinterpret_cast<std::intptr_t>(native_handle(queue)), default_stream));
    nb::object capsule;
    try {
        capsule = source.attr("__dlpack__")("stream"_a = stream, "max_version"_a = nb::make_tuple(1, 0));
    } catch (const nb::python_error& error) {
        // The protocol says to try again without the keywords of version 1.
        if (!error.matches(PyExc_TypeError)) throw;
        capsule = source.attr("__dlpack__")("stream"_a = stream);
    }
    return PyCapsule_IsValid(capsule.ptr(), Versioned::name) != 0 ? borrow<Versioned>(context, capsule)
                                                                  : borrow<Unversioned>(context, capsule);
}

}  // namespace

void bind_dlpack(nb::module_& module) {
    bound<Array>()
        .def("__dlpack_device__", &device_of)
        .def("__dlpack__", &to_dlpack, nb::kw_only(), "stream"_a = nb::none(), "max_version"_a = nb::none(),
             "dl_device"_a = nb::none(), "copy"_a = nb::none(),
             "Lends the elements to another library, whose stream then waits for Yoke's work so far on them.");
    module.def(
        "from_dlpack", &from_dlpack, "queue"_a, "source"_a,
        "Shares the elements of another library's array. The queue waits for that library's work so far on them.\n"
        "An array on the host becomes pinned.");
}

}  // namespace yoke::python
