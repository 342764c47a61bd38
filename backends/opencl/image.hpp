#pragma once

#include "backend/image.hpp"
#include "opencl/api.hpp"

namespace yoke::opencl {

class Image final : public backend::Image {
public:
    Image(const cl::Context& context, const backend::ImageDescription& description);

    [[nodiscard]] cl_mem memory() const noexcept { return memory_(); }
    [[nodiscard]] cl_sampler sampler() const noexcept { return sampler_(); }

private:
    cl::Memory memory_;
    cl::Sampler sampler_;
};

}  // namespace yoke::opencl
