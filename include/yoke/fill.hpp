// The built-in fill.
#pragma once

#include <yoke/api.hpp>
#include <yoke/array.hpp>
#include <yoke/autotune.hpp>
#include <yoke/dtype.hpp>
#include <yoke/operation.hpp>
#include <yoke/queue.hpp>

#include <cstddef>
#include <type_traits>
#include <vector>

namespace yoke {
inline namespace v2 {

namespace detail {
YOKE_API void fill(const CommandQueue& queue, const Array& dest, DType type, const void* value);
}

/// Enqueues the setting of every element, but not of the padding. Does not wait.
/// A number of another type is converted, and rounded if `dest` holds reals. Throws InvalidArgument if the elements
/// cannot represent it, such as 1.5 or -1 as uint8, or if a struct is not of their size.
template <typename T>
    requires(!std::is_pointer_v<std::decay_t<T>>)
void fill(const CommandQueue& queue, const Array& dest, const T& value) {
    detail::fill(queue, dest, dtype<T>, &value);
}

/// `fill` as an operation, with the slot `dest`, which has this dtype and shape.
class YOKE_API Fill final : public Operation {
public:
    /// Throws as `fill` does for the value.
    template <typename T>
        requires(!std::is_pointer_v<std::decay_t<T>>)
    Fill(const CommandQueue& queue, DType dtype, const Shape& shape, const T& value) : Operation{queue} {
        add_slot("dest", dtype, shape);
        set_value(value);
    }

    /// Changes the value for later runs. Throws as `fill` does for it.
    template <typename T>
        requires(!std::is_pointer_v<std::decay_t<T>>)
    void set_value(const T& value) {
        keep(dtype<T>, &value);
    }

    /// The problem of tuning it on the bound array, which overwrites `dest`. Does not wait.
    /// Throws InvalidArgument if the slot is unbound.
    [[nodiscard]] TuningProblem tuning_problem() const;

private:
    void keep(DType type, const void* value);
    void enqueue() override;

    std::vector<std::byte> element_;
};

}  // namespace v2
}  // namespace yoke
