#pragma once

#include "backend/image.hpp"
#include "cuda/driver.hpp"

namespace yoke::cuda {

class Image final : public backend::Image {
public:
    Image(CUcontext context, const backend::ImageDescription& description);
    ~Image() override;

    /// A reference, as a launch takes the address of each argument.
    [[nodiscard]] const CUtexObject& texture() const noexcept { return texture_; }

    [[nodiscard]] CUDA_MEMCPY3D describe_copy(CUdeviceptr dense, const backend::ImageCopy& copy) const;

private:
    CUcontext context_;
    std::size_t texel_bytes_;
    CUarray array_ = nullptr;
    CUtexObject texture_ = 0;
};

}  // namespace yoke::cuda
