// A launch: its arguments are checked against the kernel's parameters, and become a command. Nothing here allocates.
#include <yoke/queue.hpp>

#include "base/access.hpp"
#include "base/fail.hpp"
#include "base/rounding.hpp"
#include "layout/layout.hpp"
#include "runtime/command/geometry.hpp"
#include "runtime/command/queue_state.hpp"
#include "runtime/memory/buffer_state.hpp"
#include "runtime/memory/guard.hpp"
#include "runtime/memory/texture_state.hpp"
#include "runtime/program/program_state.hpp"

#include <algorithm>

namespace yoke {
inline namespace v2 {

using namespace detail;

namespace {

using Kind = decltype(Access::kind(std::declval<Argument>()));
using backend::Value;

template <typename T>
const T& value_of(const Argument& argument) noexcept {
    return *static_cast<const T*>(Access::value(argument));
}

std::string describe(const Argument& argument) {
    const DType type = Access::type(argument);
    switch (Access::kind(argument)) {
        case Kind::array: return "an array of " + value_of<Array>(argument).dtype().name();
        case Kind::buffer: return "a buffer";
        case Kind::texture: return "a " + Access::state(value_of<Texture>(argument)).parameter_type;
        case Kind::local: return "LocalMemory";
        case Kind::null: return "nullptr";
        case Kind::weak:
            return fmt::format("the {} {}", is_floating(type) ? "floating-point number" : "integer",
                               Number::read(type, Access::value(argument)).to_string());
        case Kind::scalar: break;
    }
    if (type.kind == DType::Kind::opaque) return fmt::format("a struct of {} bytes", type.size);
    return "a value of type " + type.name();
}

/// Checks a launch's arguments, and holds their values for the backend and their uses for the command.
class PackedArguments {
public:
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): clearing the arrays would cost more than the checks.
    PackedArguments(const LoadedKernel& kernel, ContextState& context, std::span<const Argument> arguments)
        : kernel_{kernel}, context_{context}, local_bytes_{kernel.limits.static_local_memory} {
        const std::size_t expected = kernel.parameters.size();
        const bool trailing_local = kernel.signature->trailing_local && arguments.size() == expected + 1 &&
                                    Access::kind(arguments.back()) == Kind::local;
        if (arguments.size() != expected && !trailing_local) fail_on_count(arguments.size());

        for (; argument_ < expected; ++argument_) add(pack(arguments[argument_], kernel.parameters[argument_]));
        if (trailing_local) add(pack_local(arguments.back()));

        if (local_bytes_ > context.info().limits.local_memory) {
            fail("kernel {} needs {} bytes of local memory, and the limit is {}", kernel.info.name, local_bytes_,
                 context.info().limits.local_memory);
        }
    }

    [[nodiscard]] std::span<const Value> values() const noexcept { return {values_.data(), value_count_}; }
    [[nodiscard]] std::span<const MemoryUse> uses() const noexcept { return {uses_.data(), use_count_}; }

private:
    void add(const Value& value) noexcept { values_[value_count_++] = value; }

    Value pack(const Argument& argument, const CheckedParameter& parameter) {
        switch (Access::kind(argument)) {
            case Kind::scalar:
                if (!parameter.takes_value(Access::type(argument))) break;
                return {Value::Kind::bytes, Access::value(argument), Access::type(argument).size};
            case Kind::weak:
                if (const auto number = parameter.converted(Access::type(argument), Access::value(argument)))
                    return pack_number(*number);
                break;
            case Kind::array:
                if (const std::int64_t* const offset_word = Access::offset_word(argument))
                    return pack_buffer(value_of<Array>(argument).buffer(), &value_of<Array>(argument), offset_word);
                if (!parameter.takes_array(value_of<Array>(argument).dtype())) break;
                if (parameter.view_rank() != 0) return pack_view(value_of<Array>(argument), parameter);
                return pack_array(value_of<Array>(argument));
            case Kind::buffer:
                if (!parameter.takes_pointer()) break;
                return pack_buffer(value_of<Buffer>(argument));
            case Kind::texture:
                if (!parameter.takes_texture(Access::state(value_of<Texture>(argument)).parameter_type)) break;
                return pack_texture(value_of<Texture>(argument));
            case Kind::null:
                if (!parameter.takes_pointer()) break;
                return {Value::Kind::buffer, nullptr, 0};
            case Kind::local:
                if (!parameter.takes_local()) break;
                return pack_local(argument);
        }
        reject(fmt::format("must be {}, but is {}", parameter.describe(), describe(argument)));
    }

    Value pack_number(const Scalar& number) noexcept {
        numbers_[argument_] = number.bytes;
        return {Value::Kind::bytes, numbers_[argument_].data(), number.dtype.size};
    }

    Value pack_array(const Array& array) {
        // The kernel gets only the buffer, and its author knows only the padded shape.
        if (array.offset() != 0 || (!Access::padded_shape(array) && !is_contiguous(Access::layout(array)))) {
            reject(
                "is a view that does not start at its buffer's base or keep its strides: "
                "declare the parameter as a VIEW, or pass its buffer(), offset() and strides()");
        }
        return pack_buffer(array.buffer());
    }

    /// Adds all but the last of a VIEW's values, and returns that.
    Value pack_view(const Array& array, const CheckedParameter& parameter) {
        const Layout& layout = Access::layout(array);
        if (array.rank() != parameter.view_rank())
            reject(fmt::format("must have {} axes, but has the shape {}", parameter.view_rank(),
                               layout.shape.to_string()));
        if (const std::optional<std::size_t> axis = parameter.read_only() ? std::nullopt : repeating_axis(layout))
            reject(fmt::format("repeats its elements along axis {}, so it can go only to a const VIEW", *axis));

        // The struct of views.kernel.
        std::int64_t* const first = &view_words_[view_word_count_];
        first[0] = layout.offset;
        first[1] = to_int64(Guard::first_view_fault + argument_);
        const std::span words{first,
                              std::ranges::copy(layout.strides, std::ranges::copy(layout.shape, first + 2).out).out};
        view_word_count_ += words.size();
        const Value described{Value::Kind::bytes, first, words.size_bytes()};

        const Value elements = pack_buffer(array.buffer(), &array, first);
        Guard* const guard = Guard::of(context_);
        if (guard == nullptr) {
            add(elements);
            return described;
        }
        // A bad index is sent to the first element, so an empty view needs somewhere to stand in for that.
        const Value faults{Value::Kind::buffer, static_cast<const backend::Interface*>(&guard->view_faults()), 0};
        const bool empty = element_count(layout.shape) == 0;
        if (empty) first[0] = 0;
        add(empty ? faults : elements);
        add(described);
        return faults;
    }

    /// The result must be the next value. `view` and `offset_word` are as in MemoryUse.
    Value pack_buffer(const Buffer& buffer, const Array* view = nullptr, const std::int64_t* offset_word = nullptr) {
        BufferState& state = Access::state(buffer);
        if (!on_device(state.memory())) {
            reject(fmt::format("is in {} memory, which kernels cannot use", name(state.memory())));
        }
        if (state.context().get() != &context_) reject("belongs to another context");
        if (state.host_turns() != 0) reject("is shared memory whose host access is still open");
        if (state.block() == nullptr) return {Value::Kind::buffer, nullptr, 0};
        const Effect effect = kernel_.parameters[argument_].read_only() ? Effect::reads : Effect::writes;
        uses_[use_count_++] = {&buffer,
                               nullptr,
                               state.block(),
                               view,
                               offset_word,
                               effect,
                               static_cast<std::uint8_t>(argument_),
                               static_cast<std::uint8_t>(value_count_)};
        return {Value::Kind::buffer, static_cast<const backend::Interface*>(state.block()->driver.get()), 0};
    }

    Value pack_texture(const Texture& handle) {
        const TextureState& texture = Access::state(handle);
        if (texture.context.get() != &context_) reject("belongs to another context");
        uses_[use_count_++] = use_of(handle, Effect::reads);
        return {Value::Kind::image, static_cast<const backend::Interface*>(texture.image->driver.get()), 0};
    }

    Value pack_local(const Argument& argument) {
        // OpenCL refuses 0 bytes, and whole 16-byte units keep each of several areas aligned for any type.
        const std::size_t asked = std::clamp<std::size_t>(value_of<LocalMemory>(argument).bytes, 1, SIZE_MAX >> 16U);
        const std::size_t bytes = round_up(asked, 16);
        local_bytes_ += bytes;
        return {Value::Kind::local, nullptr, bytes};
    }

    [[nodiscard]] std::string label(std::size_t index) const { return kernel_.parameters[index].label(index); }

    [[noreturn]] void reject(std::string_view why) const {
        fail("kernel {}: {} {}", kernel_.info.name, label(argument_), why);
    }

    [[noreturn]] void fail_on_count(std::size_t given) const {
        const std::size_t expected = kernel_.parameters.size();
        fail("kernel {} takes {} argument{}, but got {}{}", kernel_.info.name, expected, expected == 1 ? "" : "s",
             given,
             given < expected ? fmt::format(": {}, {}, is missing", label(given), kernel_.parameters[given].describe())
                              : "");
    }

    const LoadedKernel& kernel_;
    ContextState& context_;
    std::size_t local_bytes_;
    std::size_t argument_ = 0;
    std::size_t value_count_ = 0;
    std::size_t view_word_count_ = 0;
    std::size_t use_count_ = 0;
    std::array<Value, backend::max_arguments> values_;
    std::array<MemoryUse, backend::max_arguments> uses_;
    std::array<std::int64_t, backend::max_arguments / 2 * (2 + 2 * max_rank)> view_words_;
    std::array<decltype(Scalar::bytes), backend::max_arguments> numbers_;
};

}  // namespace

void CommandQueue::launch(const Kernel& kernel, const Grid& grid, std::span<const Argument> arguments) const {
    ContextState& context = *state_->context();
    const LoadedKernel& loaded = *Access::state(kernel).loaded;
    if (Access::state(kernel).context.get() != &context) {
        fail("kernel {} belongs to another context than the queue", loaded.info.name);
    }
    const PackedArguments packed{loaded, context, arguments};
    backend::Launch launch = check_geometry(grid, loaded, context.info().limits);
    if (launch.groups[0] == 0 || launch.groups[1] == 0 || launch.groups[2] == 0)
        return state_->context()->health().require();
    launch.arguments = packed.values();
    state_->submit({action::Launch{&kernel, loaded.driver, launch}, packed.uses(), loaded.program.get()});
}

}  // namespace v2
}  // namespace yoke
