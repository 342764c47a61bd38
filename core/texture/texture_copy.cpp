// Copies between textures and arrays. They pass through dense scratch memory, so any view will do.
#include <yoke/queue.hpp>
#include <yoke/texture.hpp>

#include "backend/fail.hpp"
#include "copy/transfer.hpp"
#include "memory/buffer_state.hpp"
#include "runtime/queue_state.hpp"
#include "support/access.hpp"
#include "texture/texture_state.hpp"

#include <algorithm>

namespace yoke::inline v1 {

using namespace detail;

namespace {

Shape array_shape(const Texture& texture) {
    Shape shape = texture.shape();
    if (texture.format().components > 1) shape.push_back(texture.format().components);
    return shape;
}

void copy_texels(const CommandQueue& queue, const Texture& texture, const Array& array, bool to_image) {
    const TextureState& state = Access::state(texture);
    if (state.context != Access::state(queue).context()) fail("the texture belongs to another context than the queue");
    if (array.shape() != array_shape(texture) || array.dtype() != texture.format().type) {
        fail("the texture's texels are {} of shape {}, but the array is {} of shape {}", texture.format().type.name(),
             array_shape(texture).to_string(), array.dtype().name(), array.shape().to_string());
    }

    const std::int64_t length = array.shape()[0];
    const std::int64_t step = std::clamp<std::int64_t>(chunk_bytes / (to_int64(array.bytes()) / length), 1, length);
    const Buffer scratch{queue.context(), array.view(Slice{0, step}).bytes()};
    Block& block = *Access::state(scratch).block();
    for (std::int64_t first = 0; first < length; first += step) {
        const Array part = array.view(Slice{first, first + step});
        const Array dense{scratch, part.dtype(), part.shape()};
        backend::ImageCopy copy{to_image, {}, state.description.extent};
        copy.origin[texture.shape().rank() - 1] = static_cast<std::size_t>(first);
        copy.extent[texture.shape().rank() - 1] = static_cast<std::size_t>(part.shape()[0]);

        if (to_image) queue.copy(part, dense);
        Access::state(queue).submit(
            std::array<Resource*, 2>{state.image.get(), &block},
            [&](backend::CommandQueue& driver) { driver.copy_image(*state.image->driver, *block.driver, copy); });
        if (!to_image) queue.copy(dense, part);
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
    queue.copy(src, *this);
    queue.finish();
}

Array Texture::get(const CommandQueue& queue) const {
    Array texels{format().type, array_shape(*this)};
    queue.copy(*this, texels);
    return texels;
}

}  // namespace yoke::inline v1
