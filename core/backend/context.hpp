#pragma once

#include "backend/buffer.hpp"
#include "backend/compiler.hpp"
#include "backend/fft.hpp"
#include "backend/image.hpp"
#include "backend/interop.hpp"
#include "backend/program.hpp"
#include "backend/queue.hpp"
#include "backend/source.hpp"

#include <yoke/memory.hpp>

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace yoke::backend {

class Context : public Compiler {
public:
    /// `bytes` is not 0, and the device has this kind of memory. Throws OutOfMemory now rather than at first use.
    [[nodiscard]] virtual std::unique_ptr<Buffer> allocate(Memory memory, std::size_t bytes) = 0;

    [[nodiscard]] virtual std::unique_ptr<CommandQueue> create_queue(bool profiling) = 0;

    /// Text that changes whenever `compile` could turn the same source into another binary.
    [[nodiscard]] virtual std::string compiler_identity() const = 0;

    [[nodiscard]] virtual Build compile(const Source& source) = 0;

    /// Loads what `compile` made, perhaps in another process. The binary is intact.
    [[nodiscard]] virtual std::unique_ptr<Program> load(const Binary& binary) = 0;

    /// Loads what the vendor's own tools made. The image may be anything.
    [[nodiscard]] virtual Build import(std::string_view image) = 0;

    /// Only for a device that has textures.
    [[nodiscard]] virtual std::unique_ptr<Image> create_image(const ImageDescription& /*description*/) {
        return nullptr;
    }

    /// Null if the backend has no FFT. Throws Unsupported, with the reason, if its library is missing.
    [[nodiscard]] virtual std::unique_ptr<FftLibrary> open_fft_library() { return nullptr; }

    /// Whether a graph can start a kernel while the one before it runs. See `Source::early_form_of`.
    [[nodiscard]] virtual bool starts_kernels_early() const noexcept { return false; }

    /// Null if the backend cannot adopt objects.
    [[nodiscard]] virtual Interop* interop() noexcept { return nullptr; }

    /// Make this the thread's current context, and undo that, where the vendor API has such a thing.
    virtual void push() {}
    virtual void pop() noexcept {}
};

}  // namespace yoke::backend
