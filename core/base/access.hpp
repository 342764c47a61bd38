// The library's way into the private parts of the public types, each of which names `Access` as its friend.
#pragma once

#include <yoke/api.hpp>

#include <utility>

namespace yoke::detail {

struct Access {
    /// Calls a private constructor.
    template <typename Handle, typename... Parts>
    static Handle make(Parts&&... parts) {
        return Handle(std::forward<Parts>(parts)...);
    }

    /// What is behind a handle: the `BufferState` of a `Buffer`, and so on.
    template <typename Handle>
    static auto& state(const Handle& handle) noexcept {
        return *handle.state_;
    }

    /// The same, as a pointer that keeps it alive.
    template <typename Handle>
    static const auto& shared(const Handle& handle) noexcept {
        return handle.state_.pointer();
    }

    static const auto& layout(const auto& array) noexcept { return array.layout_; }
    static const auto& padded_shape(const auto& array) noexcept { return array.padded_shape_; }
    static bool owns_padding(const auto& array) noexcept { return array.owns_padding_; }
    static const auto& conditions(const auto& space) noexcept { return space.conditions_; }
    static const auto& slice(const auto& index) noexcept { return index.slice_; }
    static auto kind(const auto& index_or_argument) noexcept { return index_or_argument.kind_; }
    static auto type(const auto& argument) noexcept { return argument.dtype_; }
    static auto& offset_word(auto& argument) noexcept { return argument.offset_word_; }
    static const void* value(const auto& argument) noexcept { return argument.value_; }
};

}  // namespace yoke::detail
