#pragma once

#include "backend/interface.hpp"

#include <yoke/texture.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace yoke::backend {

enum class Geometry : std::uint8_t { line, plane, volume, layers };

/// As the portable dialect has them, after TEXTURE_.
inline constexpr std::array<std::string_view, 4> geometry_names{"1D", "2D", "3D", "2D_LAYERED"};

/// Texels along x, y, and z or the layers.
using Texels = std::array<std::size_t, 3>;

struct ImageDescription {
    ChannelFormat format;
    Geometry geometry = Geometry::line;
    Texels extent{};  ///< 1 along an axis that the image lacks.
    TextureOptions options;
};

/// A texture's memory, and how it is sampled.
class Image : public Interface {};

/// A box of an image, to or from dense texels at the start of a buffer.
struct ImageCopy {
    bool to_image;
    Texels origin;
    Texels extent;
};

}  // namespace yoke::backend
