// Read-only images that kernels sample: CUDA arrays, or OpenCL images.
#pragma once

#include <yoke/api.hpp>
#include <yoke/array.hpp>
#include <yoke/context.hpp>
#include <yoke/dtype.hpp>

#include <cstdint>

namespace yoke {
inline namespace v2 {

namespace detail {
class TextureState;
}

/// One texel.
struct ChannelFormat {
    DType dtype;         ///< An integer of 8, 16 or 32 bits, float16 or float32.
    int components = 1;  ///< 1, 2 or 4.
};

enum class Filter : std::uint8_t { nearest, linear };

/// What a coordinate outside the texture reads. `wrap` and `mirror` need normalised coordinates.
enum class AddressMode : std::uint8_t { clamp, zero, wrap, mirror };

struct TextureOptions {
    bool layered = false;  ///< The first of three axes counts separate 2-D layers.
    Filter filter = Filter::nearest;
    AddressMode address = AddressMode::clamp;
    bool normalized_coordinates = false;  ///< Coordinates run from 0 to 1, rather than to the extent.
    bool normalized_values = false;       ///< Integers of 8 or 16 bits read as floats, with their largest value as 1.
};

/// A kernel takes one through a parameter such as `TEXTURE_2D(float, name)`. Queued work keeps it safe.
class YOKE_API Texture {
public:
    /// Allocates an uninitialised texture. `shape` has 1 to 3 axes and is row-major, so x is the last.
    /// Throws InvalidArgument, OutOfMemory, or Unsupported if the device lacks the format.
    Texture(const Context& context, const ChannelFormat& format, const Shape& shape,
            const TextureOptions& options = {});

    [[nodiscard]] const ChannelFormat& format() const noexcept;
    [[nodiscard]] const Shape& shape() const noexcept;

    /// Copies texels in, and waits. `src` has the texture's shape and, for several components, a last axis for them.
    /// Throws InvalidArgument. `CommandQueue::copy` does the same without waiting.
    void set(const CommandQueue& queue, const Array& src) const;

    /// Copies the texels into a new array in ordinary host memory, and waits.
    [[nodiscard]] Array get(const CommandQueue& queue) const;

private:
    friend detail::Access;

    detail::Shared<detail::TextureState> state_;
};

}  // namespace v2
}  // namespace yoke
