#pragma once

#include "backend/buffer.hpp"
#include "backend/interface.hpp"
#include "backend/signature.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace yoke::backend {

/// All that a later process needs to load a program and check its launches.
struct Binary {
    std::string image{};
    std::vector<Signature> kernels{};
    std::string log{};
    std::string load_flags{};  ///< For a driver that finishes compiling when it loads.
};

struct KernelLimits {
    std::int64_t work_group_size = 0;
    std::size_t static_local_memory = 0;
    std::optional<std::array<std::int64_t, 3>> required_local_size{};
    /// False if larger work-groups may work too. Then `launch` throws InvalidArgument for one that does not.
    bool work_group_size_is_exact = true;
};

struct Launch;

class Kernel : public Interface {
public:
    [[nodiscard]] virtual KernelLimits limits() const = 0;

    /// A copy that remembers the launch's arguments, and is launched with none. Null if that would save nothing.
    [[nodiscard]] virtual std::unique_ptr<Kernel> with_arguments(const Launch& /*launch*/) const { return nullptr; }
};

struct Symbol {
    std::unique_ptr<Buffer> memory;
    std::size_t size = 0;
};

class Program : public Interface {
public:
    /// The program outlives the kernel.
    [[nodiscard]] virtual std::unique_ptr<Kernel> kernel(const Signature& signature) = 0;

    /// The program outlives the symbol's memory.
    [[nodiscard]] virtual Symbol symbol(const std::string& name) = 0;
};

/// A loaded program, and the binary that would load it again.
struct Build {
    std::unique_ptr<Program> program;
    Binary binary;
};

}  // namespace yoke::backend
