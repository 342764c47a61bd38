// A device opened for use.
#pragma once

#include <yoke/api.hpp>
#include <yoke/device.hpp>
#include <yoke/memory.hpp>
#include <yoke/program.hpp>

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace yoke {
inline namespace v2 {

namespace detail {
class ContextState;
}

/// Owns the memory, programs and queues made from it, each of which keeps it alive.
/// When the last of them dies, the context waits for its queued work. Other handles die without waiting.
class YOKE_API Context {
public:
    /// Throws NoDevice if the device is unusable.
    explicit Context(const Device& device);

    [[nodiscard]] Device device() const noexcept;

    /// Compiles source text, or takes the result from the disk cache.
    /// Throws CompileError, InvalidArgument for bad options, or Unsupported for another backend's language.
    [[nodiscard]] Program compile(std::string_view source, const CompileOptions& options = {}) const;

    /// Compiles a file. Its folder comes before the `include_dirs`, and messages name it unless the options have a
    /// name. Throws as `compile` does, or Error if the file cannot be read.
    [[nodiscard]] Program compile_file(const std::string& path, const CompileOptions& options = {}) const;

    /// Loads a cubin or PTX. Throws InvalidArgument if it is neither, CompileError, or Unsupported on OpenCL.
    [[nodiscard]] Program load(std::span<const std::byte> binary) const;

    /// The kernel that this context keeps under `key`, which `build` makes on the first call.
    /// It lets a free function compile once for each context. The key must cover the source and its defines.
    /// Throws what `build` does, or InvalidArgument if its kernel is another context's.
    [[nodiscard]] Kernel memoize(std::string_view key, const std::function<Kernel()>& build) const;

    /// What the pool for one kind of memory holds. Throws InvalidArgument for `Memory::host`.
    [[nodiscard]] PoolUsage pool_usage(Memory memory = Memory::device) const;

    /// Bounds the pool for one kind of memory. Memory in use stays valid, whatever the limits.
    /// Throws InvalidArgument for `Memory::host`.
    void limit_pool(Memory memory, const PoolLimits& limits) const;

    /// Gives all memory that no handle refers to back to the driver, waiting for any work that still uses it.
    /// FFT plans and the kernels of built-in calls go too, and are made again when they are next needed.
    void trim() const;

    bool operator==(const Context&) const = default;

private:
    friend detail::Access;
    explicit Context(std::shared_ptr<detail::ContextState> state) noexcept : state_{std::move(state)} {}

    detail::Shared<detail::ContextState> state_;
};

/// Makes a context the calling thread's current one, as vendor libraries expect, and restores the previous one.
class YOKE_API CurrentContext {
public:
    [[nodiscard]] explicit CurrentContext(const Context& context);
    ~CurrentContext();
    CurrentContext(const CurrentContext&) = delete;
    CurrentContext& operator=(const CurrentContext&) = delete;

private:
    Context context_;
};

}  // namespace v2
}  // namespace yoke
