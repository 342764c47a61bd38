// How a built-in passes a view to a plain pointer, and still tells a recording which bytes its kernel touches.
#pragma once

#include "base/access.hpp"

#include <yoke/launch.hpp>

namespace yoke::detail {

/// The argument that goes with `elements_of`. It is a reference, so that a recording can find it, and move the view.
inline const std::int64_t& offset_of(const Array& view) noexcept {
    return Access::layout(view).offset;
}

/// The view's buffer, for a kernel that touches only the view's elements.
inline Argument elements_of(const Array& view) noexcept {
    Argument argument{view};
    Access::offset_word(argument) = &offset_of(view);
    return argument;
}

}  // namespace yoke::detail
