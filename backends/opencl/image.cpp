#include "opencl/image.hpp"

#include "base/fail.hpp"

#include <algorithm>

namespace yoke::opencl {
namespace {

cl_channel_type channel_type(DType type, bool normalized) {
    using BySize = std::array<cl_channel_type, 3>;
    const bool is_signed = type.kind == DType::Kind::signed_integer;
    BySize types = is_signed ? BySize{CL_SIGNED_INT8, CL_SIGNED_INT16, CL_SIGNED_INT32}
                             : BySize{CL_UNSIGNED_INT8, CL_UNSIGNED_INT16, CL_UNSIGNED_INT32};
    if (normalized) types = is_signed ? BySize{CL_SNORM_INT8, CL_SNORM_INT16} : BySize{CL_UNORM_INT8, CL_UNORM_INT16};
    if (type.kind == DType::Kind::real) types = {0, CL_HALF_FLOAT, CL_FLOAT};
    return types.at(type.size / 2);
}

}  // namespace

Image::Image(const cl::Context& context, const backend::ImageDescription& description) {
    constexpr std::array<cl_channel_order, 3> orders{CL_R, CL_RG, CL_RGBA};
    constexpr std::array<cl_mem_object_type, 4> types{CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE2D,
                                                      CL_MEM_OBJECT_IMAGE3D, CL_MEM_OBJECT_IMAGE2D_ARRAY};
    constexpr std::array<cl_addressing_mode, 4> modes{CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_CLAMP, CL_ADDRESS_REPEAT,
                                                      CL_ADDRESS_MIRRORED_REPEAT};
    const auto& [texel, geometry, extent, options] = description;
    const cl_image_format format{orders.at(static_cast<std::size_t>(texel.components / 2)),
                                 channel_type(texel.dtype, options.normalized_values)};
    cl_image_desc layout{};
    layout.image_type = types.at(static_cast<std::size_t>(geometry));
    layout.image_width = extent[0];
    layout.image_height = extent[1];
    (geometry == backend::Geometry::layers ? layout.image_array_size : layout.image_depth) = extent[2];

    std::vector<cl::ImageFormat> supported;
    check(context.getSupportedImageFormats(CL_MEM_READ_ONLY, layout.image_type, &supported), "listing image formats");
    if (std::ranges::none_of(supported, [&](const cl_image_format& other) {
            return other.image_channel_order == format.image_channel_order &&
                   other.image_channel_data_type == format.image_channel_data_type;
        })) {
        const char* const integer = texel.dtype.kind == DType::Kind::signed_integer ? "int" : "uint";
        fail<Unsupported>("the device has no {} textures of {} x {}{}",
                          backend::geometry_names.at(static_cast<std::size_t>(geometry)), texel.components,
                          texel.dtype.kind == DType::Kind::real ? "float" : integer, 8 * texel.dtype.size);
    }

    cl_int status = CL_SUCCESS;
    memory_ = cl::Memory{clCreateImage(context(), CL_MEM_READ_ONLY, &format, &layout, nullptr, &status), false};
    if (status == CL_INVALID_IMAGE_SIZE || status == CL_INVALID_IMAGE_DESCRIPTOR) {
        fail<Unsupported>("the device has no textures of {} x {} x {} texels", extent[0], extent[1], extent[2]);
    }
    check(status, "allocating a texture");
    const cl_filter_mode filter = options.filter == Filter::linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST;
    sampler_ = cl::Sampler{context, options.normalized_coordinates, modes.at(static_cast<std::size_t>(options.address)),
                           filter, &status};
    check(status, "creating a sampler");
}

}  // namespace yoke::opencl
