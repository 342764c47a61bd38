// The one friend of the public handles.
#pragma once

#include <yoke/array.hpp>
#include <yoke/launch.hpp>

#include <utility>

namespace yoke {
inline namespace v2 {
namespace detail {

struct Access {
    /// Calls a private constructor.
    template <typename Handle, typename... Parts>
    static Handle make(Parts&&... parts) {
        return Handle(std::forward<Parts>(parts)...);
    }

    template <typename Handle>
    static auto& state(const Handle& handle) noexcept {
        return *handle.state_;
    }

    template <typename Handle>
    static const auto& shared(const Handle& handle) noexcept {
        return handle.state_.pointer();
    }

    /// Whether the array has a padded shape.
    static bool padded(const Array& array) noexcept { return array.padded_shape_ || array.contiguous(); }

    /// Whether a kernel that is given only the buffer and the padded shape finds the array's elements.
    static bool launchable(const Array& array) noexcept { return array.offset_ == 0 && padded(array); }

    static const auto& conditions(const auto& space) noexcept { return space.conditions_; }

    using ArgumentKind = Argument::Kind;
    static ArgumentKind kind(const Argument& argument) noexcept { return argument.kind_; }
    static DType type(const Argument& argument) noexcept { return argument.dtype_; }
    static const void* value(const Argument& argument) noexcept { return argument.value_; }

    /// Null unless the argument is an array or a buffer.
    static const Buffer* buffer(const Argument& argument) noexcept {
        if (argument.kind_ == ArgumentKind::array) return &static_cast<const Array*>(argument.value_)->buffer();
        return argument.kind_ == ArgumentKind::buffer ? static_cast<const Buffer*>(argument.value_) : nullptr;
    }
};

}  // namespace detail
}  // namespace v2
}  // namespace yoke
