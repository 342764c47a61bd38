// How the layers above keep things for each context, without the context knowing what they are.
#pragma once

#include <yoke/api.hpp>

namespace yoke::detail {

/// Something that lives and dies with a context, such as its pools or its FFT plans. `ContextState::tenant<T>()` makes
/// it on first use. It must hold no handle to the context, which would then never die.
class Tenant {
public:
    Tenant() = default;
    Tenant(const Tenant&) = delete;
    Tenant& operator=(const Tenant&) = delete;
    virtual ~Tenant() = default;

    /// Lets go of whatever can be made again. It is the first step of a trim, and of the context's death.
    virtual void drop_caches() {}

    /// Gives idle memory back to the driver: only what is past its limit and out of use, or else all of it.
    virtual void free_excess() {}
    virtual void free_all_idle() {}
};

}  // namespace yoke::detail
