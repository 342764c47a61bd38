#include "cuda/image.hpp"

#include <algorithm>

namespace yoke::cuda {
namespace {

CUarray_format format_of(DType type) {
    constexpr std::array signed_formats{CU_AD_FORMAT_SIGNED_INT8, CU_AD_FORMAT_SIGNED_INT16, CU_AD_FORMAT_SIGNED_INT32};
    constexpr std::array unsigned_formats{CU_AD_FORMAT_UNSIGNED_INT8, CU_AD_FORMAT_UNSIGNED_INT16,
                                          CU_AD_FORMAT_UNSIGNED_INT32};
    if (type.kind == DType::Kind::real) return type.size == 2 ? CU_AD_FORMAT_HALF : CU_AD_FORMAT_FLOAT;
    return (type.kind == DType::Kind::signed_integer ? signed_formats : unsigned_formats).at(type.size / 2);
}

CUDA_ARRAY3D_DESCRIPTOR array_descriptor(const backend::ImageDescription& image) {
    using backend::Geometry;
    // CUDA marks an axis that is absent by an extent of 0.
    return {.Width = image.extent[0],
            .Height = image.geometry == Geometry::line ? 0 : image.extent[1],
            .Depth = image.geometry == Geometry::line || image.geometry == Geometry::plane ? 0 : image.extent[2],
            .Format = format_of(image.format.dtype),
            .NumChannels = static_cast<unsigned>(image.format.components),
            .Flags = image.geometry == Geometry::layers ? CUDA_ARRAY3D_LAYERED : 0U};
}

CUDA_TEXTURE_DESC sampling(const backend::ImageDescription& image) {
    const DType type = image.format.dtype;
    const TextureOptions& options = image.options;
    constexpr std::array modes{CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_BORDER, CU_TR_ADDRESS_MODE_WRAP,
                               CU_TR_ADDRESS_MODE_MIRROR};
    CUDA_TEXTURE_DESC sampler{};
    std::ranges::fill(sampler.addressMode, modes.at(static_cast<std::size_t>(options.address)));
    // The hardware samples a line as a plane at y = 0, which a linear filter would blend with the border.
    if (image.geometry == backend::Geometry::line) sampler.addressMode[1] = CU_TR_ADDRESS_MODE_CLAMP;
    sampler.filterMode = options.filter == Filter::linear ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT;
    if (options.normalized_coordinates) sampler.flags |= CU_TRSF_NORMALIZED_COORDINATES;
    if (type.kind != DType::Kind::real && !options.normalized_values) sampler.flags |= CU_TRSF_READ_AS_INTEGER;
    return sampler;
}

}  // namespace

Image::Image(CUcontext context, const backend::ImageDescription& description)
    : context_{context},
      texel_bytes_{description.format.dtype.size * static_cast<std::size_t>(description.format.components)} {
    const Current current{context};
    const CUDA_ARRAY3D_DESCRIPTOR layout = array_descriptor(description);
    check(cu.Array3DCreate(&array_, &layout), "allocating a texture");

    CUDA_RESOURCE_DESC resource{};
    resource.resType = CU_RESOURCE_TYPE_ARRAY;
    resource.res.array.hArray = array_;
    const CUDA_TEXTURE_DESC sampler = sampling(description);
    const CUresult result = cu.TexObjectCreate(&texture_, &resource, &sampler, nullptr);
    if (result != CUDA_SUCCESS) cu.ArrayDestroy(array_);
    check(result, "creating a texture");
}

Image::~Image() {
    const Current current{context_};
    cu.TexObjectDestroy(texture_);
    cu.ArrayDestroy(array_);
}

CUDA_MEMCPY3D Image::describe_copy(CUdeviceptr dense, const backend::ImageCopy& copy) const {
    CUDA_MEMCPY3D box{};
    box.WidthInBytes = copy.extent[0] * texel_bytes_;
    box.Height = copy.extent[1];
    box.Depth = copy.extent[2];
    const bool in = copy.to_image;
    (in ? box.srcMemoryType : box.dstMemoryType) = CU_MEMORYTYPE_DEVICE;
    (in ? box.srcDevice : box.dstDevice) = dense;
    (in ? box.srcPitch : box.dstPitch) = box.WidthInBytes;
    (in ? box.srcHeight : box.dstHeight) = box.Height;
    (in ? box.dstMemoryType : box.srcMemoryType) = CU_MEMORYTYPE_ARRAY;
    (in ? box.dstArray : box.srcArray) = array_;
    (in ? box.dstXInBytes : box.srcXInBytes) = copy.origin[0] * texel_bytes_;
    (in ? box.dstY : box.srcY) = copy.origin[1];
    (in ? box.dstZ : box.srcZ) = copy.origin[2];
    return box;
}

}  // namespace yoke::cuda
