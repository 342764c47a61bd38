// Making textures.
#include <yoke/texture.hpp>

#include "base/access.hpp"
#include "base/fail.hpp"
#include "runtime/context/live_contexts.hpp"
#include "runtime/memory/texture_state.hpp"

#include <bit>

namespace yoke {
inline namespace v2 {

using namespace detail;

namespace {

using Kind = DType::Kind;

/// The type of the components that a kernel reads.
std::string_view read_type(const ChannelFormat& format, const TextureOptions& options) {
    if (format.dtype.kind == Kind::real || options.normalized_values) return "float";
    return format.dtype.kind == Kind::signed_integer ? "int" : "uint";
}

void check_sampling(const ChannelFormat& format, const TextureOptions& options) {
    const DType type = format.dtype;
    const bool integer = type.kind == Kind::signed_integer || type.kind == Kind::unsigned_integer;
    if ((!integer && (type.kind != Kind::real || type.size == 1)) || !std::has_single_bit(type.size) || type.size > 4) {
        fail("a texture holds integers of 8, 16 or 32 bits, float16 or float32, not {}", type.name());
    }
    if (format.components != 1 && format.components != 2 && format.components != 4) {
        fail("a texel has 1, 2 or 4 components, not {}", format.components);
    }
    if (options.normalized_values && (!integer || type.size == 4)) {
        fail("normalized_values is for integers of 8 or 16 bits, not {}", type.name());
    }
    if (options.filter == Filter::linear && read_type(format, options) != "float") {
        fail("linear filtering needs floats or normalized_values, not {}", type.name());
    }
    if ((options.address == AddressMode::wrap || options.address == AddressMode::mirror) &&
        !options.normalized_coordinates) {
        fail("the address modes wrap and mirror need normalized_coordinates");
    }
}

backend::ImageDescription describe(const DeviceInfo& device, const ChannelFormat& format, const Shape& shape,
                                   const TextureOptions& options) {
    check_sampling(format, options);
    const std::size_t rank = shape.rank();
    if (options.layered ? rank != 3 : rank < 1 || rank > 3) {
        fail("a texture has 1 to 3 axes, and a layered one 3, but the shape is {}", shape.to_string());
    }
    if (!device.capabilities.textures) fail<Unsupported>("{} has no textures", device.name);

    backend::Texels extent{1, 1, 1};
    for (std::size_t axis = 0; axis < rank; ++axis) {
        const std::int64_t side = device.limits.texture_side[options.layered ? 1 : rank - 1];
        const std::int64_t limit = options.layered && axis == 0 ? device.limits.texture_layers : side;
        if (shape[axis] < 1 || shape[axis] > limit) {
            fail("axis {} of a texture of shape {} must be from 1 to {} long", axis, shape.to_string(), limit);
        }
        extent[rank - 1 - axis] = static_cast<std::size_t>(shape[axis]);
    }
    const std::size_t bytes =
        extent[0] * extent[1] * extent[2] * format.dtype.size * static_cast<std::size_t>(format.components);
    if (bytes > device.limits.allocation) {
        fail<OutOfMemory>("a texture of shape {} needs {} bytes, and {} allows at most {}", shape.to_string(), bytes,
                          device.name, device.limits.allocation);
    }
    return {format, options.layered ? backend::Geometry::layers : static_cast<backend::Geometry>(rank - 1), extent,
            options};
}

}  // namespace

}  // namespace v2
}  // namespace yoke

namespace yoke::detail {

TextureState::TextureState(std::shared_ptr<ContextState> owner, const backend::ImageDescription& wanted,
                           const Shape& extents)
    : context{std::move(owner)},
      description{wanted},
      shape{extents},
      parameter_type{fmt::format("TEXTURE_{}({})", backend::geometry_names[static_cast<std::size_t>(wanted.geometry)],
                                 read_type(wanted.format, wanted.options))} {
    make_with_room(*context, [&] {
        image->driver = own(context->health().call_driver([&] { return context->driver().create_image(wanted); }));
    });
}

}  // namespace yoke::detail

namespace yoke {
inline namespace v2 {

Texture::Texture(const Context& context, const ChannelFormat& format, const Shape& shape, const TextureOptions& options)
    : state_{std::make_shared<TextureState>(Access::shared(context),
                                            describe(context.device().info(), format, shape, options), shape)} {}

const ChannelFormat& Texture::format() const noexcept {
    return state_->description.format;
}

const Shape& Texture::shape() const noexcept {
    return state_->shape;
}

}  // namespace v2
}  // namespace yoke
