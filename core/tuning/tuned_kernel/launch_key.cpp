#include "tuning/tuned_kernel/launch_key.hpp"

#include "base/access.hpp"
#include "base/fail.hpp"

#include <bit>
#include <cstring>

namespace yoke::detail {
namespace {

/// Calls `visit` with a dtype and some extents, if the argument has any part in the key.
template <typename Visit>
void visit_sizes(const Argument& argument, const Visit& visit) {
    using Kind = decltype(Access::kind(argument));
    const void* const value = Access::value(argument);
    switch (Access::kind(argument)) {
        case Kind::scalar: return visit(Access::type(argument), std::span<const std::int64_t>{});
        case Kind::array:
            return visit(static_cast<const Array*>(value)->dtype(), static_cast<const Array*>(value)->shape());
        case Kind::buffer:
            return visit(dtype<std::byte>, std::array{to_int64(static_cast<const Buffer*>(value)->size())});
        case Kind::texture:
            return visit(static_cast<const Texture*>(value)->format().dtype,
                         static_cast<const Texture*>(value)->shape());
        case Kind::weak:
        case Kind::local:
        case Kind::null: break;
    }
}

/// The power of two that an extent is rounded up to. An empty axis has -1.
int bucket_of(std::int64_t extent) noexcept {
    return extent == 0 ? -1 : static_cast<int>(std::bit_width(static_cast<std::uint64_t>(extent - 1)));
}

}  // namespace

Config key_for(std::span<const Argument> arguments) {
    Config key;
    for (std::size_t i = 0; i != arguments.size(); ++i) {
        visit_sizes(arguments[i], [&](DType type, const auto& extents) {
            key.set(fmt::format("argument{}", i + 1), type.name());
            std::size_t axis = 0;
            for (const std::int64_t extent : extents) {
                key.set(fmt::format("argument{}_axis{}", i + 1, axis++),
                        extent == 0 ? 0 : std::uint64_t{1} << bucket_of(extent));
            }
        });
    }
    return key;
}

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): only the bytes that are written are read.
PackedKey::PackedKey(std::span<const Argument> arguments) {
    if (arguments.size() > backend::max_arguments)
        fail("a launch has {} arguments, and the limit is {}", arguments.size(), backend::max_arguments);
    for (const Argument& argument : arguments) {
        visit_sizes(argument, [&](DType type, const auto& extents) {
            const auto bytes = static_cast<std::uint32_t>(type.size);
            bytes_[size_++] = static_cast<char>(type.kind);
            std::memcpy(&bytes_[size_], &bytes, sizeof bytes);
            size_ += sizeof bytes;
            for (const std::int64_t extent : extents) bytes_[size_++] = static_cast<char>(bucket_of(extent));
        });
        // No bucket has this number.
        bytes_[size_++] = 'z';
    }
}

}  // namespace yoke::detail
