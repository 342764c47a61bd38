#include "cuda/context.hpp"

#include "base/fail.hpp"
#include "cuda/buffer.hpp"
#include "cuda/compiler.hpp"
#include "cuda/cubin.hpp"
#include "cuda/fft.hpp"
#include "cuda/image.hpp"
#include "cuda/program.hpp"
#include "cuda/queue.hpp"
#include "cuda/signatures.hpp"
#include "cuda/standard_headers.hpp"

namespace yoke::cuda {
namespace {

CUcontext retain_primary(const Device& device) {
    CUcontext context = nullptr;
    check(cu.DevicePrimaryCtxRetain(&context, device.handle()), "opening the device");
    return context;
}

CUcontext checked(const Device& device, CUcontext adopted) {
    const Current current{adopted};
    CUdevice owner = 0;
    check(cu.CtxGetDevice(&owner), "adopting a context");
    if (owner != device.handle()) fail("the context is for another device");
    return adopted;
}

}  // namespace

Context::Context(const Device& device, CUcontext adopted)
    : device_{device},
      primary_{adopted == nullptr},
      context_{primary_ ? retain_primary(device) : checked(device, adopted)},
      interop_{context_} {}

Context::~Context() {
    if (primary_) cu.DevicePrimaryCtxRelease(device_.handle());
}

std::unique_ptr<backend::Buffer> Context::allocate(Memory memory, std::size_t bytes) {
    return cuda::allocate(device_, context_, memory, bytes);
}

std::unique_ptr<backend::CommandQueue> Context::create_queue(bool profiling) {
    return std::make_unique<CommandQueue>(context_, profiling);
}

std::string Context::compiler_identity() const {
    return cuda::compiler_identity(device_.toolchain());
}

bool Context::starts_kernels_early() const noexcept {
    return cu.GraphAddDependencies != nullptr && device_.toolchain().architecture >= 90;
}

backend::Headers Context::standard_headers() const {
    return cuda::standard_headers();
}

backend::Build Context::compile(const backend::Source& source) {
    backend::Binary binary = cuda::compile(device_.toolchain(), source);
    return {load(binary), std::move(binary)};
}

std::unique_ptr<backend::Program> Context::load(const backend::Binary& binary) {
    return std::make_unique<Program>(context_, device_.local_memory(), binary.image,
                                     "what NVRTC " + version_text(device_.toolchain().nvrtc->version) + " made");
}

backend::Build Context::import(std::string_view image) {
    backend::Binary binary{std::string{image}};
    std::vector<std::string> cubin_symbols;
    if (is_elf(image)) {
        cubin_symbols = cubin_kernels(image);
    } else if (image.find(".target") != std::string_view::npos && image.find('\0') >= image.size() - 1) {
        binary.kernels = ptx_signatures(image);
    } else {
        fail("the binary, of {} bytes, is neither a cubin nor PTX", image.size());
    }
    auto program = std::make_unique<Program>(context_, device_.local_memory(), binary.image, "the binary");
    for (const std::string& symbol : cubin_symbols) {
        binary.kernels.push_back(signature_of(symbol, program->parameter_sizes(symbol)));
    }
    return {std::move(program), std::move(binary)};
}

std::unique_ptr<backend::FftLibrary> Context::open_fft_library() {
    return cuda::open_fft_library(context_);
}

std::unique_ptr<backend::Image> Context::create_image(const backend::ImageDescription& description) {
    return std::make_unique<Image>(context_, description);
}

void Context::push() {
    check(cu.CtxPushCurrent(context_), "making a context current");
}

void Context::pop() noexcept {
    CUcontext popped = nullptr;
    cu.CtxPopCurrent(&popped);
}

}  // namespace yoke::cuda
