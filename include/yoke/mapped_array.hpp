// Device memory that the host writes directly.
#pragma once

#include <yoke/device_array.hpp>
#include <yoke/host_array.hpp>
#include <yoke/slot.hpp>

namespace yoke {
inline namespace v2 {

/// One array, seen from the host and from the device. A launch sees every host write made before it, with no copy and
/// no wait. Writing while an earlier launch may still read is a race, so keep one array for each chunk in flight.
template <typename T>
class MappedArray {
public:
    /// Allocates an uninitialised array. Throws Unsupported, with the reason, where `DeviceInfo::mapped_memory` says
    /// that there is none; and InvalidArgument or OutOfMemory.
    MappedArray(const Context& context, const Shape& shape, const ArrayOptions& options = {})
        : MappedArray{
              Array{context, dtype<T>, shape, {options.padded_shape, options.memory.value_or(Memory::mapped)}}} {}

    /// Allocates an array that matches a slot, without binding it. Throws as above, or if its dtype is not `T`.
    explicit MappedArray(const Slot& slot) : MappedArray{slot.make_array(Memory::mapped)} {}

    /// The same elements. Throws InvalidArgument unless they are `T`, in mapped memory.
    explicit MappedArray(const Array& array) : device_{array}, host_{array} {}

    [[nodiscard]] const DeviceArray<T>& device() const noexcept { return device_; }

    /// For writing. On a discrete GPU reading it is hundreds of times slower: use `device().get`.
    [[nodiscard]] const HostArray<T>& host() const noexcept { return host_; }

private:
    DeviceArray<T> device_;
    HostArray<T> host_;
};

}  // namespace v2
}  // namespace yoke
