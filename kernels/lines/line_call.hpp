// A built-in whose kernel starts with lines.kernel.
#pragma once

#include "lines/reading.hpp"
#include "support/builtin_call.hpp"

namespace yoke::kernels {

/// Whether to take the configurations that need least local memory. A driver that has only the 32 KiB that OpenCL
/// requires may count each kernel's use twice.
inline bool has_little_local_memory(const DeviceInfo& device) noexcept {
    return device.limits.local_memory < 49152;
}

/// The bytes of local memory that a kernel may fill with its values, leaving room for its padding and counters.
inline std::int64_t local_memory_budget(const DeviceInfo& device) noexcept {
    return has_little_local_memory(device) ? 8192 : 32768;
}

class LineCall : public BuiltinCall {
protected:
    /// `name` is the store's, and is "yoke." and then the kernel's. `text` is the kernel's source, and is static.
    LineCall(const Context& context, std::string_view name, std::string_view text, Reading reading)
        : BuiltinCall{context, name, text}, entry_{name.substr(name.find('.') + 1)}, reading_{std::move(reading)} {}

    [[nodiscard]] const Reading& reading() const noexcept { return reading_; }
    [[nodiscard]] std::int64_t length() const noexcept { return reading_.length(); }
    [[nodiscard]] std::int64_t lines() const noexcept { return reading_.lines(); }
    [[nodiscard]] std::int64_t pack() const noexcept { return reading_.traversal().pack(); }
    [[nodiscard]] std::int64_t sub_group_size() const noexcept { return device().capabilities.sub_group_size; }

    /// How many values of this size a work-item can keep in its registers: `wanted_bytes` of them, on most GPUs.
    [[nodiscard]] std::int64_t held(std::int64_t wanted_bytes, std::size_t size) const noexcept;

    /// How each line is shared out among work-groups.
    struct Segments {
        std::int64_t count;
        std::int64_t span;
    };

    /// For a kernel that SWEEPs: enough segments to give each compute unit WAVES work-groups, and none much shorter
    /// than `least_span`.
    [[nodiscard]] Segments segments_for_sweep(const Config& config, std::int64_t least_span) const;

    struct Sweep {
        std::int64_t group;
        std::int64_t elements;  ///< That a work-item has in flight.
        std::int64_t waves;
    };

    /// The configurations of such a kernel: GROUP, PACKS and WAVES.
    [[nodiscard]] std::vector<Config> configs_for_sweep(std::int64_t largest_group, const Sweep& usual) const;

    /// `more` are the arguments after the kernel's PARAMETERS.
    template <typename... More>
    void launch(const CommandQueue& queue, const Config& config, const Kernel& kernel, std::int64_t groups,
                const More&... more) const {
        std::vector<Argument> arguments = reading_.arguments();
        arguments.insert(arguments.end(), {Argument{more}...});
        queue.launch(kernel, line_of(groups, config.get<std::int64_t>("GROUP")), arguments);
    }

private:
    /// What the kernel's code depends on, besides the reading and the configuration. That has GROUP and PACKS.
    [[nodiscard]] virtual Defines defines() const = 0;

    [[nodiscard]] std::string specialisation() const final;
    [[nodiscard]] Kernel build(const Config& config) const final;

    std::string_view entry_;
    Reading reading_;
};

/// The define that turns a value into what an array of this dtype holds.
inline const char* stored_form(DType type) noexcept {
    return type == dtype<Float16> ? "yoke_half_bits(x)" : "(x)";
}

}  // namespace yoke::kernels
