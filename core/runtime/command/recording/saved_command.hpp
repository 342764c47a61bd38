// A command that owns all that it points to, as a recording keeps it.
#pragma once

#include "runtime/command/command.hpp"
#include "runtime/command/recording/ordering.hpp"

#include <deque>
#include <memory>
#include <optional>
#include <vector>

namespace yoke::detail {

/// Some bytes of a buffer, counted from its start.
struct Stretch {
    /// From the first byte of the array's elements to the last.
    static Stretch of(const Array& array);

    /// The same bytes, named so that two buffers which share memory agree.
    [[nodiscard]] Range in(const Buffer& buffer) const;

    std::int64_t begin = 0;
    std::int64_t end = 0;

    bool operator==(const Stretch&) const = default;
};

class SavedCommand {
public:
    /// Unless `trusts_arguments`, the launch of a user's kernel is a barrier.
    SavedCommand(const Command& command, bool trusts_arguments);
    SavedCommand(const SavedCommand& other);
    SavedCommand& operator=(const SavedCommand&) = delete;
    ~SavedCommand() = default;

    /// It points into this object.
    [[nodiscard]] const Command& command() const noexcept { return command_; }
    [[nodiscard]] std::span<const MemoryUse> uses() const noexcept { return uses_; }

    /// Whether it may touch memory that its uses do not show.
    [[nodiscard]] bool is_barrier() const noexcept { return is_barrier_; }

    /// What keeps its kernel or FFT plan loaded, if it has one.
    [[nodiscard]] const std::shared_ptr<void>& code() const noexcept { return code_; }

    /// What a use may touch. A texture counts as one byte.
    [[nodiscard]] const Stretch& stretch(std::size_t use) const { return held_[use].stretch; }
    [[nodiscard]] Range range(std::size_t use) const;

    /// A use of a buffer can be moved by a multiple of so many bytes. It is empty if the use cannot be moved at all.
    [[nodiscard]] std::optional<std::int64_t> shift_unit(std::size_t use) const;

    /// Makes a use of a buffer touch another one, and `shift` bytes further on.
    void rebind(std::size_t use, const Buffer& buffer, std::int64_t shift = 0);

private:
    struct Held {
        std::optional<Buffer> buffer{};
        std::optional<Texture> texture{};
        Stretch stretch{};
        std::int64_t element_bytes = 1;
        std::optional<std::size_t> offset_word{};  ///< Where in `argument_bytes_` a kernel finds its view's offset.
    };

    void own_action();
    void own_arguments(backend::Launch& launch);
    void own_uses();

    Command command_;
    bool is_barrier_ = false;
    std::vector<MemoryUse> uses_;
    std::vector<Held> held_;  // One for each use.
    std::shared_ptr<void> code_;

    // What the action points to.
    std::optional<Kernel> kernel_;
    std::vector<backend::Value> arguments_;
    std::vector<std::byte> argument_bytes_;
    std::vector<CopyAxis> repeats_;
    Shape fft_shape_;
    std::shared_ptr<Resource> fft_plan_;
};

/// A deque, because its elements stay where they are.
using SavedCommands = std::deque<SavedCommand>;

/// Adds a command to an ordering. `range_of` gives the range of a use, from its number.
template <typename RangeOf>
void add_to(Ordering& ordering, const SavedCommand& command, const RangeOf& range_of) {
    if (command.is_barrier()) return ordering.add_barrier();
    std::vector<Ordering::Touch> touches;
    for (std::size_t use = 0; use != command.uses().size(); ++use)
        touches.push_back({range_of(use), command.uses()[use].effect == Effect::writes});
    ordering.add(touches);
}

}  // namespace yoke::detail
