// What a kernel takes, as far as its compiler tells.
#pragma once

#include <yoke/dtype.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace yoke::backend {

struct Parameter {
    /// `unknown` is a pointer or a value, of which only the size is known.
    enum class Kind : std::uint8_t { value, pointer, local, texture, unknown, unsupported };

    Kind kind = Kind::unknown;
    /// Of the value or the pointee, with typedefs resolved and no qualifiers.
    /// For a texture, "TEXTURE_2D(float)", or just "TEXTURE_2D(" if any component type will do.
    std::string type{};
    std::size_t size = 0;       ///< Bytes in a value, or 0 if the compiler does not say.
    std::string name{};         ///< Empty if the compiler does not say.
    bool or_texture = false;    ///< Whether a value's type is also that of the vendor's texture handles.
    bool with_sampler = false;  ///< Whether a texture's sampler is a parameter of its own, next after this one.
    bool read_only = false;     ///< Whether a pointer is known to be to const.
};

struct Signature {
    std::string name{};    ///< As users write it.
    std::string symbol{};  ///< As the driver knows it.
    std::vector<Parameter> parameters{};
    bool trailing_local = false;           ///< Whether LocalMemory may follow the last argument.
    std::int64_t required_group_size = 0;  ///< The work-items in a work-group, if only their number is fixed.
};

/// A number, or a vector of them such as float4.
struct NumericType {
    DType element;
    std::size_t lanes = 1;
};

/// Reads a built-in type's name as OpenCL C, CUDA C++ or the portable dialect spells it.
inline std::optional<NumericType> numeric_type(std::string_view name) {
    // clang-format off
    static constexpr auto elements = std::to_array<std::pair<std::string_view, DType>>({
        {"bool", dtype<bool>}, {"float", dtype<float>}, {"double", dtype<double>},
        {"half", dtype<Float16>}, {"__half", dtype<Float16>}, {"yoke_half", dtype<Float16>},
        {"char", dtype<std::int8_t>}, {"signed char", dtype<std::int8_t>}, {"int8_t", dtype<std::int8_t>},
        {"uchar", dtype<std::uint8_t>}, {"unsigned char", dtype<std::uint8_t>}, {"uint8_t", dtype<std::uint8_t>},
        {"short", dtype<std::int16_t>}, {"int16_t", dtype<std::int16_t>},
        {"ushort", dtype<std::uint16_t>}, {"unsigned short", dtype<std::uint16_t>}, {"uint16_t", dtype<std::uint16_t>},
        {"int", dtype<std::int32_t>}, {"int32_t", dtype<std::int32_t>},
        {"uint", dtype<std::uint32_t>}, {"unsigned int", dtype<std::uint32_t>}, {"uint32_t", dtype<std::uint32_t>},
        {"long", dtype<std::int64_t>}, {"long long", dtype<std::int64_t>}, {"longlong", dtype<std::int64_t>},
        {"int64_t", dtype<std::int64_t>},
        {"ulong", dtype<std::uint64_t>}, {"unsigned long", dtype<std::uint64_t>}, {"ulonglong", dtype<std::uint64_t>},
        {"unsigned long long", dtype<std::uint64_t>}, {"uint64_t", dtype<std::uint64_t>}});
    static constexpr auto suffixes = std::to_array<std::pair<std::string_view, std::size_t>>({
        {"", 1}, {"2", 2}, {"3", 3}, {"4", 4}, {"8", 8}, {"16", 16}});
    // clang-format on
    for (const auto& [spelling, element] : elements) {
        if (!name.starts_with(spelling)) continue;
        for (const auto& [suffix, lanes] : suffixes) {
            if (name.substr(spelling.size()) == suffix) return NumericType{element, lanes};
        }
    }
    return std::nullopt;
}

}  // namespace yoke::backend
