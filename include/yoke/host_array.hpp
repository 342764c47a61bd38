// Typed arrays that the host can index.
#pragma once

#include <yoke/array.hpp>

#include <array>
#include <concepts>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <vector>

namespace yoke {
inline namespace v2 {

/// An Array of `T` that the host can address. Nothing here waits: wait for any queued copy before using the elements.
template <typename T>
class HostArray : public detail::Viewable<HostArray, T> {
public:
    /// Allocates uninitialised pinned memory. Throws InvalidArgument or OutOfMemory.
    HostArray(const Context& context, const Shape& shape, const ArrayOptions& options = {})
        : HostArray{
              Array{context, yoke::dtype<T>, shape, {options.padded_shape, options.memory.value_or(Memory::pinned)}}} {}

    /// Allocates uninitialised ordinary memory. Throws InvalidArgument or OutOfMemory.
    explicit HostArray(const Shape& shape) : HostArray{Array{yoke::dtype<T>, shape}} {}

    /// An array over existing memory. Throws InvalidArgument if it does not fit, or the host cannot address it.
    HostArray(const Buffer& buffer, const Shape& shape, const Placement& placement = {})
        : HostArray{Array{buffer, yoke::dtype<T>, shape, placement}} {}

    /// The same elements, typed. Throws InvalidArgument if they are not `T`, if the host cannot address them, or if
    /// they are borrowed as const and `T` is not.
    explicit HostArray(const Array& array) : HostArray::Viewable{array} {
        this->require(yoke::dtype<T>, std::is_const_v<T> ? Array::Reader::host : Array::Reader::writing_host);
        first_ = reinterpret_cast<T*>(this->buffer().host().data()) + this->offset();
    }

    /// As `Array::borrow`.
    static HostArray borrow(T* first, const Shape& shape, const std::optional<Strides>& strides = {}) {
        return HostArray{Array::borrow(first, yoke::dtype<T>, shape, strides)};
    }

    /// The element at one index for each axis; negative ones count from the end. Throws InvalidArgument.
    template <std::integral... Indices>
    T& operator()(Indices... indices) const {
        return first_[this->locate(std::array<std::int64_t, sizeof...(Indices)>{detail::to_int64(indices)...})];
    }

    /// Element (0, 0, ...), for unchecked access with `strides`.
    [[nodiscard]] T* data() const noexcept { return first_; }

    /// A copy of the elements in row-major order, without padding.
    [[nodiscard]] std::vector<std::remove_const_t<T>> to_vector() const {
        using Value = std::remove_const_t<T>;
        // std::vector<bool> has no array of bool to copy into.
        std::vector<std::conditional_t<std::is_same_v<Value, bool>, std::uint8_t, Value>> values(
            static_cast<std::size_t>(this->size()));
        this->gather(values.data());
        if constexpr (std::is_same_v<Value, bool>) {
            return {values.begin(), values.end()};
        } else {
            return values;
        }
    }

private:
    T* first_ = nullptr;
};

}  // namespace v2
}  // namespace yoke
