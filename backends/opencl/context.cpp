#include "opencl/context.hpp"

#include "base/fail.hpp"
#include "opencl/buffer.hpp"
#include "opencl/compiler.hpp"
#include "opencl/fft.hpp"
#include "opencl/image.hpp"
#include "opencl/long_long.hpp"
#include "opencl/program.hpp"
#include "opencl/queue.hpp"

namespace yoke::opencl {
namespace {

cl::Context open_context(const Device& device) {
    cl_int status = CL_SUCCESS;
    cl::Context context{device.handle(), nullptr, nullptr, nullptr, &status};
    check(status, "opening the device");
    return context;
}

cl::Context adopt_context(const Device& device, cl_context adopted) {
    cl::Context context{adopted, true};
    const auto devices = query<std::vector<cl::Device>>(context, CL_CONTEXT_DEVICES);
    // Binaries and build logs are asked for by position, so the device must be the only one.
    if (devices.size() != 1 || devices.front()() != device.handle()()) fail("the context is not for this device alone");
    return context;
}

}  // namespace

Context::Context(const Device& device, cl_context adopted)
    : device_{device},
      context_{adopted != nullptr ? adopt_context(device, adopted) : open_context(device)},
      service_queue_{open_queue(false)},
      interop_{context_, device},
      compiler_identity_{opencl::compiler_identity(device)} {}

cl::CommandQueue Context::open_queue(bool profiling) const {
    cl_int status = CL_SUCCESS;
    const cl::QueueProperties properties = profiling ? cl::QueueProperties::Profiling : cl::QueueProperties::None;
    cl::CommandQueue queue{context_, device_.handle(), properties, &status};
    check(status, "creating a queue");
    return queue;
}

std::unique_ptr<backend::Buffer> Context::allocate(Memory memory, std::size_t bytes) {
    return opencl::allocate(*this, memory, bytes);
}

std::unique_ptr<backend::CommandQueue> Context::create_queue(bool profiling) {
    return std::make_unique<CommandQueue>(open_queue(profiling), device_.quirks());
}

std::string Context::respell(std::string portable) const {
    return narrow_long_long(std::move(portable));
}

backend::Build Context::compile(const backend::Source& source) {
    return opencl::compile(*this, source);
}

std::unique_ptr<backend::Program> Context::load(const backend::Binary& binary) {
    cl_int status = CL_SUCCESS;
    cl::Program program{context_, {device_.handle()}, {{binary.image.begin(), binary.image.end()}}, nullptr, &status};
    check(status, "loading a program");
    check(program.build(std::vector{device_.handle()}, binary.load_flags.c_str()), "loading a program");
    return std::make_unique<Program>(std::move(program), device_);
}

std::unique_ptr<backend::FftLibrary> Context::open_fft_library() {
    return opencl::open_fft_library(*this);
}

std::unique_ptr<backend::Image> Context::create_image(const backend::ImageDescription& description) {
    if (description.options.layered && description.options.normalized_coordinates && device_.quirks().misreads_layers) {
        fail<Unsupported>("this driver reads the wrong layer of a layered texture with normalized_coordinates");
    }
    return std::make_unique<Image>(context_, description);
}

backend::Build Context::import(std::string_view /*image*/) {
    fail<Unsupported>("only the CUDA backend can load a cubin or PTX");
}

}  // namespace yoke::opencl
