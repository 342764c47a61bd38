// The baselines: a vendor's API, called as a program without Yoke would call it.
#pragma once

#include <yoke/device.hpp>
#include <yoke/dtype.hpp>

#include <dlfcn.h>

#include <cstddef>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

namespace yoke::tool {

/// Frees itself. For device memory the pointer is the driver's handle.
using BareMemory = std::shared_ptr<void>;

/// One context and one queue. Commands only enqueue, as far as the driver's own calls do.
class BareDriver {
public:
    BareDriver() = default;
    BareDriver(const BareDriver&) = delete;
    BareDriver& operator=(const BareDriver&) = delete;
    virtual ~BareDriver() = default;

    [[nodiscard]] virtual std::string name() const = 0;
    [[nodiscard]] virtual BareMemory allocate(std::size_t bytes) = 0;
    [[nodiscard]] virtual BareMemory allocate_pinned(std::size_t bytes) = 0;
    virtual void upload(const void* src, const BareMemory& dest, std::size_t bytes) = 0;
    virtual void download(const BareMemory& src, void* dest, std::size_t bytes) = 0;
    virtual void copy(const BareMemory& src, const BareMemory& dest, std::size_t bytes) = 0;

    /// The driver's 2-D copy, into dense device or pinned memory.
    virtual void pack_rows(const BareMemory& src, std::size_t pitch, const BareMemory& dest, bool to_host,
                           std::size_t width, std::size_t rows) = 0;

    virtual void zero(const BareMemory& dest, std::size_t bytes) = 0;
    virtual void finish() = 0;

    /// Launches an empty kernel with an array and an integer, `count` times.
    virtual void launch_empty(const BareMemory& array, int count) = 0;

    /// Plans forward FFTs of dense complex64 rows with the backend's library. The result enqueues them.
    [[nodiscard]] virtual std::function<void()> plan_fft(const BareMemory& src, const BareMemory& dest, int length,
                                                         int batch) = 0;

    /// A graph of what `work` puts on a native queue, by the driver's own capture. The result launches it there. It is
    /// empty if the driver has no such thing.
    [[nodiscard]] virtual std::function<void()> capture(void* /*queue*/, const std::function<void()>& /*work*/) {
        return {};
    }

    /// The vendor's library transpose. Returns false, having done nothing, if there is none for the dtype.
    virtual bool transpose(DType /*dtype*/, const BareMemory& /*src*/, const BareMemory& /*dest*/, int /*rows*/,
                           int /*cols*/) {
        return false;
    }
};

/// Null if CUDA does not drive this card, or was not built in.
std::unique_ptr<BareDriver> open_bare_cuda(const DeviceInfo& device);

std::unique_ptr<BareDriver> open_bare_opencl(const DeviceInfo& device);

/// A function of a library that is opened at run time, so that `yoke` starts without it.
template <typename Function>
Function* find_function(const std::string& library, const char* name) {
    void* handle = dlopen(library.c_str(), RTLD_NOW);
    void* function = handle != nullptr ? dlsym(handle, name) : nullptr;
    if (function == nullptr) throw std::runtime_error{std::string{"cannot open a baseline: "} + dlerror()};
    return reinterpret_cast<Function*>(function);
}

}  // namespace yoke::tool

#define YOKE_QUOTE(name) #name

/// The function as the vendor's header names it, with any version suffix that the header adds. It is looked up once.
#define YOKE_BARE(library, name)                                                                              \
    [] {                                                                                                      \
        static auto* const function = ::yoke::tool::find_function<decltype(name)>(library, YOKE_QUOTE(name)); \
        return function;                                                                                      \
    }()
