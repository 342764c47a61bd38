#include "runtime/command/recording/replacement.hpp"

#include "base/access.hpp"
#include "base/fail.hpp"
#include "layout/layout.hpp"
#include "runtime/memory/buffer_state.hpp"

#include <algorithm>

namespace yoke::detail {
namespace {

// Kernels and drivers' copies may count in 32 bits where a buffer is no larger than this.
constexpr std::size_t always_small_bytes = (std::size_t{1} << 30U) - 1;

// Each replay holds them against each other.
constexpr std::size_t most_replacements = 256;

[[noreturn]] void refuse(std::size_t number, std::string_view why) {
    fail("replay: replacement {} {}", number, why);
}

std::string layout_text(const Array& array) {
    return fmt::format("{} {} with the strides {}", array.dtype().name(), array.shape().to_string(),
                       array.strides().to_string());
}

bool are_alike(const Array& a, const Array& b) {
    if (a.dtype() != b.dtype() || a.shape() != b.shape()) return false;
    for (std::size_t axis = 0; axis != a.rank(); ++axis) {
        if (a.shape()[axis] > 1 && a.strides()[axis] != b.strides()[axis]) return false;
    }
    return true;
}

/// The array's elements, and any padding, which a kernel that is given it may use too. Empty for a view with gaps.
std::optional<Stretch> own_stretch(const Array& array) {
    const Stretch elements = Stretch::of(array);
    if (Access::owns_padding(array))
        return Stretch{elements.begin,
                       elements.begin + to_int64(checked_bytes(*Access::padded_shape(array), array.dtype()))};
    const bool dense = elements.end - elements.begin == to_int64(checked_bytes(array.shape(), array.dtype())) &&
                       !repeating_axis(Access::layout(array));
    return dense ? std::optional{elements} : std::nullopt;
}

Redirection checked_redirection(const Array& recorded, const Array& replacement, std::size_t number,
                                const ContextState& context) {
    const Buffer& from = recorded.buffer();
    const Buffer& to = replacement.buffer();
    if (Access::state(to).context().get() != &context)
        refuse(number, "is in ordinary host memory, or belongs to another context than the recording");
    if (on_device(from.memory()) != on_device(to.memory()))
        refuse(number, fmt::format("is in {} memory, and the recorded array in {} memory", name(to.memory()),
                                   name(from.memory())));
    if (on_device(to.memory()) && to.alignment() < from.alignment())
        refuse(number,
               fmt::format("is aligned to {} bytes, and the recorded array to {}", to.alignment(), from.alignment()));

    const std::optional<Stretch> stretch = own_stretch(recorded);
    if (!stretch) refuse(number, "stands for a view with gaps or repeats: name the array that it is a view of");
    const std::int64_t shift = Stretch::of(replacement).begin - stretch->begin;
    if (stretch->end + shift > to_int64(to.size())) refuse(number, "lacks the padding that follows the recorded array");
    if (to.size() > std::max(from.size(), always_small_bytes) && shift > 0)
        refuse(number, "lies further on than the recorded array, in a larger buffer that has 1 GiB or more");
    return {from, *stretch, to, shift, number};
}

Range source_of(const Redirection& redirection) {
    return redirection.stretch.in(redirection.from);
}

Range target_of(const Redirection& redirection) {
    return Stretch{redirection.stretch.begin + redirection.shift, redirection.stretch.end + redirection.shift}.in(
        redirection.to);
}

/// Moves a use that lies in the recorded array.
void redirect(SavedCommand& command, std::size_t use, const Redirection& redirection) {
    const auto name = [&] { return activity_of(command.command()).name; };
    const Range range = command.range(use);
    if (!source_of(redirection).contains(range))
        refuse(redirection.number, fmt::format("stands for only a part of the memory that {} uses", name()));
    // The command may know the memory through another buffer, if it was adopted.
    const std::int64_t begin = redirection.stretch.begin + to_int64(range.begin - source_of(redirection).begin);
    const std::int64_t shift = begin + redirection.shift - command.stretch(use).begin;
    const std::optional<std::int64_t> unit = command.shift_unit(use);
    if (shift != 0 && (!unit || shift % *unit != 0)) {
        refuse(
            redirection.number,
            fmt::format(
                "is {} bytes further into its buffer than the recorded array, but {} {}: give each an array of its own",
                shift, name(),
                unit ? fmt::format("can move only by a multiple of {}", *unit) : "needs the same offset"));
    }
    // An FFT's plan counts in 32 bits if the recorded elements allow, however large their buffer is.
    const std::int64_t end = command.stretch(use).end;
    if (std::holds_alternative<action::Fft>(command.command().action) && shift > 0 &&
        end + shift > INT32_MAX * to_int64(sizeof(float)))
        refuse(redirection.number,
               "would move an FFT further on, to past 8 GiB into its buffer: record it on the last chunk");
    command.rebind(use, redirection.to, shift);
}

/// How the commands use a replacement, and the memory that it overlaps.
struct Usage {
    bool used = false;
    bool written = false;
    bool overlapped = false;
    bool overlapped_by_write = false;
};

/// Moves a use if it is of a recorded array, and notes which replacements it then touches.
void follow(SavedCommand& command, std::size_t use, std::span<const Redirection> redirections,
            std::span<Usage> usages) {
    const auto followed = std::ranges::find_if(
        redirections, [&](const Redirection& each) { return source_of(each).overlaps(command.range(use)); });
    if (followed != redirections.end()) redirect(command, use, *followed);

    const bool writes = command.uses()[use].effect == Effect::writes;
    for (auto each = redirections.begin(); each != redirections.end(); ++each) {
        Usage& usage = usages[static_cast<std::size_t>(each - redirections.begin())];
        if (!target_of(*each).overlaps(command.range(use))) continue;
        (each == followed ? usage.used : usage.overlapped) = true;
        (each == followed ? usage.written : usage.overlapped_by_write) |= writes;
    }
}

}  // namespace

std::vector<Redirection> checked_redirections(std::span<const Recording::Replacement> replacements,
                                              const ContextState& context) {
    if (replacements.size() > most_replacements)
        fail("replay: there are {} replacements, and the limit is {}", replacements.size(), most_replacements);
    std::vector<Redirection> all;
    std::size_t number = 0;
    for (const auto& [recorded, replacement] : replacements) {
        ++number;
        if (!are_alike(recorded, replacement))
            refuse(number,
                   fmt::format("is {}, but the recorded array is {}", layout_text(replacement), layout_text(recorded)));
        if (element_count(recorded.shape()) == 0) continue;
        const Redirection next = checked_redirection(recorded, replacement, number, context);
        for (const Redirection& earlier : all) {
            if (source_of(earlier).overlaps(source_of(next)))
                refuse(number, fmt::format("stands for some of the same memory as replacement {}", earlier.number));
        }
        all.push_back(next);
    }
    return all;
}

SavedCommands redirected(const SavedCommands& commands, std::span<const Redirection> redirections) {
    SavedCommands result{commands};
    std::vector<Usage> usages(redirections.size());
    for (SavedCommand& command : result) {
        for (std::size_t use = 0; use != command.uses().size(); ++use) follow(command, use, redirections, usages);
        const auto* const copy = std::get_if<action::Copy>(&command.command().action);
        if (copy != nullptr && !copy->box.flat() && copy->box.src.buffer == copy->box.dest.buffer)
            fail("replay: the replacements put both ends of a copy of several rows into one buffer");
    }
    for (std::size_t i = 0; i != usages.size(); ++i) {
        if (!usages[i].used) refuse(redirections[i].number, "stands for an array that the recording does not use");
        if (usages[i].overlapped_by_write || (usages[i].written && usages[i].overlapped))
            refuse(redirections[i].number, "overlaps another array of the replay, and one of the two is written");
    }
    return result;
}

}  // namespace yoke::detail
