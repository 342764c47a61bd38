// Copies between textures and arrays. They pass through dense scratch memory, so any view will do.
#include <yoke/queue.hpp>
#include <yoke/texture.hpp>

#include "array/copy/transfer.hpp"
#include "base/access.hpp"
#include "base/fail.hpp"
#include "runtime/command/queue_state.hpp"
#include "runtime/memory/buffer_state.hpp"
#include "runtime/memory/texture_state.hpp"

#include <algorithm>
#include <vector>

namespace yoke {
inline namespace v2 {

using namespace detail;

namespace {

Shape array_shape(const Texture& texture) {
    Shape shape = texture.shape();
    if (texture.format().components > 1) shape.push_back(texture.format().components);
    return shape;
}

void copy_part(const CommandQueue& queue, const Texture& texture, const Array& part, const Buffer& scratch,
               const backend::ImageCopy& copy) {
    const Array dense{scratch, part.dtype(), part.shape()};
    if (copy.to_image) queue.copy(part, dense);
    QueueState& state = Access::state(queue);
    const action::CopyTexels texels{Access::state(texture).image->driver.get(),
                                    Access::state(scratch).block()->driver.get(), copy, dense.bytes()};
    const std::array uses{use_of(texture, copy.to_image ? Effect::writes : Effect::reads),
                          use_of(scratch, copy.to_image ? Effect::reads : Effect::writes, *state.context())};
    state.submit({texels, uses});
    if (!copy.to_image) queue.copy(dense, part);
}

void copy_texels(const CommandQueue& queue, const Texture& texture, const Array& array, bool to_image) {
    const TextureState& state = Access::state(texture);
    if (state.context != Access::state(queue).context()) fail("the texture belongs to another context than the queue");
    if (array.shape() != array_shape(texture) || array.dtype() != texture.format().dtype) {
        fail("the texture's texels are {} of shape {}, but the array is {} of shape {}", texture.format().dtype.name(),
             array_shape(texture).to_string(), array.dtype().name(), array.shape().to_string());
    }

    // Whole rows at a time, and whole planes where they fit in a chunk.
    const auto [width, rows, planes] = state.description.extent;
    const auto chunk = static_cast<std::size_t>(chunk_bytes);
    const std::size_t row_bytes = array.bytes() / (rows * planes);
    const std::size_t row_step = std::clamp<std::size_t>(chunk / row_bytes, 1, rows);
    const std::size_t plane_step = std::clamp<std::size_t>(chunk / (row_bytes * rows), 1, planes);
    const Buffer scratch{queue.context(), row_bytes * row_step * plane_step};
    const Array in_planes = array.view(std::vector<Index>(3 - texture.shape().rank(), new_axis));
    for (std::size_t z = 0; z < planes; z += plane_step) {
        for (std::size_t y = 0; y < rows; y += row_step) {
            const Array part = in_planes.view(Slice{z, z + plane_step}, Slice{y, y + row_step});
            const backend::Texels extent{width, std::min(row_step, rows - y), std::min(plane_step, planes - z)};
            copy_part(queue, texture, part, scratch, {to_image, {0, y, z}, extent});
        }
    }
}

}  // namespace

void CommandQueue::copy(const Array& src, const Texture& dest) const {
    copy_texels(*this, dest, src, true);
}

void CommandQueue::copy(const Texture& src, const Array& dest) const {
    copy_texels(*this, src, dest, false);
}

void Texture::set(const CommandQueue& queue, const Array& src) const {
    Access::state(queue).require_not_recording("set or get, which waits,");
    queue.copy(src, *this);
    queue.finish();
}

Array Texture::get(const CommandQueue& queue) const {
    Array texels{format().dtype, array_shape(*this)};
    queue.copy(*this, texels);
    return texels;
}

}  // namespace v2
}  // namespace yoke
