// A piece of device work as plain data: what it does, and what it reads and writes.
//
// Launches, copies and FFTs each build a Command and give it to `QueueState::submit`. Running, recording, tracing and
// guarding all work from that one value. To add a kind of command, add an action here, its two cases in
// command.cpp, and what recording/saved_command.cpp must copy and move.
#pragma once

#include "backend/fft.hpp"
#include "backend/queue.hpp"
#include "layout/region.hpp"
#include "runtime/context/resource.hpp"
#include "runtime/trace/trace_file.hpp"

#include <yoke/array.hpp>
#include <yoke/buffer.hpp>
#include <yoke/program.hpp>
#include <yoke/texture.hpp>

#include <span>
#include <variant>

namespace yoke::detail {

class ContextState;
class Guard;
struct Command;

/// A command that writes may read too.
enum class Effect : std::uint8_t { reads, writes };

/// A buffer or a texture that a command uses. It has no initialisers, so that an array of them costs a launch nothing.
struct MemoryUse {
    const Buffer* buffer;  ///< Just one of these two is set.
    const Texture* texture;
    Resource* resource;  ///< What must outlive the work. Null for memory that is not the context's to track.
    const Array* view;   ///< If not null, a launch or an FFT touches only these elements of the buffer.
    const std::int64_t* offset_word;  ///< Where a launch's values may hold that view's offset.
    Effect effect;
    std::uint8_t argument;  ///< For a launch, the place in its list of arguments,
    std::uint8_t value;     ///< and in the backend's list of values.
};

/// A use by a command on one of this context's queues.
MemoryUse use_of(const Buffer& buffer, Effect effect, const ContextState& context) noexcept;
MemoryUse use_of(const Array& view, Effect effect, const ContextState& context) noexcept;
MemoryUse use_of(const Texture& texture, Effect effect) noexcept;

/// What a command can do.
namespace action {

struct Launch {
    const Kernel* kernel;
    backend::Kernel* driver;  ///< The kernel's own, or a copy that holds the arguments.
    backend::Launch launch;
};

/// A box of bytes, copied once for each index along `repeats`. The uses are the source and the destination.
struct Copy {
    backend::Copy box;
    std::span<const CopyAxis> repeats;
};

struct Zero {
    backend::Buffer* buffer;
    std::size_t offset;
    std::size_t bytes;
};

struct CopyTexels {
    backend::Image* image;
    backend::Buffer* dense;
    backend::ImageCopy copy;
    std::size_t bytes;
};

/// The uses are the source, the destination and any scratch.
struct Fft {
    backend::FftPlan* plan;
    const std::shared_ptr<Resource>* owner;  ///< Of the plan, for a recording to keep.
    backend::FftEnd src;
    backend::FftEnd dest;
    backend::Buffer* scratch;
    const Shape* shape;  ///< These two are of the source, for the trace.
    std::size_t bytes;
};

/// The commands of a recording.
struct Replay {
    const Command* first;
    std::size_t count;
    backend::Graph* graph;  ///< If not null, the same commands in a form that the driver takes in one call.
    Guard* guard;           ///< Null except in guard mode.
};

}  // namespace action

/// It owns nothing, so it is made on the stack. A recording copies what it points to.
struct Command {
    std::variant<action::Launch, action::Copy, action::Zero, action::CopyTexels, action::Fft, action::Replay> action;
    std::span<const MemoryUse> uses;
    Resource* code = nullptr;  ///< The program, FFT plan or recording that must outlive the work, if any.
};

/// Puts the command on a driver's queue, with no checks and no records.
void enqueue(const Command& command, backend::CommandQueue& queue);

/// What the trace says of it.
Activity activity_of(const Command& command);

}  // namespace yoke::detail
