// What is behind a Texture handle.
#pragma once

#include "backend/image.hpp"
#include "runtime/context/context_state.hpp"
#include "runtime/context/resource.hpp"

#include <memory>
#include <string>

namespace yoke::detail {

struct LoadedImage : Resource {
    DriverPtr<backend::Image> driver;
};

class TextureState {
public:
    TextureState(std::shared_ptr<ContextState> owner, const backend::ImageDescription& wanted, const Shape& extents);
    ~TextureState() { context->graveyard().bury(std::move(image)); }
    TextureState(const TextureState&) = delete;
    TextureState& operator=(const TextureState&) = delete;

    const std::shared_ptr<ContextState> context;
    const backend::ImageDescription description;
    const Shape shape;
    const std::string parameter_type;  ///< As `backend::Parameter::type` has it.
    std::unique_ptr<LoadedImage> image = std::make_unique<LoadedImage>();
};

}  // namespace yoke::detail
