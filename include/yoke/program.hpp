// Compiled device code, and the options that it is compiled with.
#pragma once

#include <yoke/api.hpp>
#include <yoke/device.hpp>
#include <yoke/dtype.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace yoke {
inline namespace v2 {

class Buffer;

namespace detail {
struct ProgramState;
struct KernelState;
}  // namespace detail

/// The text that a macro stands for. In any locale, an integer becomes plain digits and a real a literal of its type.
class YOKE_API Define {
public:
    Define(std::string text) : text_{std::move(text)} {}
    Define(std::string_view text) : text_{text} {}
    Define(const char* text) : text_{text} {}
    template <std::integral T>
    Define(T value) : text_{std::to_string(+value)} {}
    Define(float value);
    Define(double value);

    [[nodiscard]] const std::string& text() const noexcept { return text_; }
    bool operator==(const Define&) const = default;

private:
    std::string text_;
};

/// Macros by name. A name may have parameters: `{"SQUARE(x)", "((x) * (x))"}`.
using Defines = std::map<std::string, Define>;

struct CompileOptions {
    Language language = Language::portable;
    std::string name = "source";  ///< The file name in the compiler's messages.
    Defines defines{};
    std::vector<std::string> flags{};               ///< For the backend's own compiler.
    std::vector<std::string> include_dirs{};        ///< The working directory is searched only if it is listed.
    std::map<std::string, std::string> includes{};  ///< Headers held in memory, by name. They come before the folders.
    std::vector<std::string> instantiate{};         ///< CUDA C++ kernel templates to compile, such as "scale<float>".
    bool sub_groups = false;  ///< Makes `SUB_GROUP_SIZE` the device's `sub_group_size`, where it would be 1.
};

/// What one argument of a launch is for, as far as the compiler tells.
struct KernelParameter {
    std::string name{};            ///< Empty on CUDA.
    std::string type{};            ///< Of the value or of the array's elements, such as "float4".
    std::optional<DType> dtype{};  ///< That of the numbers in `type`. Empty for a struct, or if any will do.
    bool is_array = false;
    bool read_only = false;
};

/// What a kernel asks of the device and of its caller, as compiled.
struct KernelInfo {
    std::string name{};
    std::int64_t max_work_group_size = 0;  ///< The most work-items that are sure to fit in a work-group.
    std::size_t local_memory = 0;          ///< Bytes that the source declares.
    std::vector<KernelParameter> parameters{};
};

/// One entry point of a program. Many threads may launch it at once.
class YOKE_API Kernel {
public:
    [[nodiscard]] const KernelInfo& info() const noexcept;

private:
    friend detail::Access;
    explicit Kernel(std::shared_ptr<detail::KernelState> state) noexcept : state_{std::move(state)} {}

    detail::Shared<detail::KernelState> state_;
};

/// The result of `Context::compile` or `Context::load`.
class YOKE_API Program {
public:
    /// Throws InvalidArgument, which lists the kernels there are.
    [[nodiscard]] Kernel kernel(std::string_view name) const;

    /// What `kernel` takes, in alphabetical order. An overloaded kernel has its mangled name.
    [[nodiscard]] std::vector<std::string> kernel_names() const;

    /// The memory of a `__constant__` or `__device__` variable, to copy to and from.
    /// Throws InvalidArgument, or Unsupported without `DeviceCapabilities::symbols`.
    [[nodiscard]] Buffer symbol(std::string_view name) const;

    /// The compiler's warnings.
    [[nodiscard]] const std::string& log() const noexcept;

private:
    friend detail::Access;
    explicit Program(std::shared_ptr<detail::ProgramState> state) noexcept : state_{std::move(state)} {}

    detail::Shared<detail::ProgramState> state_;
};

}  // namespace v2
}  // namespace yoke
