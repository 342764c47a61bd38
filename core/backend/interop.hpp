#pragma once

#include "backend/buffer.hpp"
#include "backend/event.hpp"
#include "backend/interface.hpp"
#include "backend/queue.hpp"

#include <cstddef>
#include <memory>
#include <span>

namespace yoke::backend {

/// The side of a context that wraps objects which others made. Each call checks the object as far as the driver can.
class Interop : public Interface {
public:
    [[nodiscard]] virtual std::unique_ptr<CommandQueue> adopt_queue(void* native, bool profiling) = 0;
    [[nodiscard]] virtual std::unique_ptr<Event> adopt_event(void* native) = 0;
    [[nodiscard]] virtual std::unique_ptr<Buffer> adopt_buffer(void* native, std::size_t bytes) = 0;
    [[nodiscard]] virtual std::unique_ptr<Buffer> register_host_memory(std::span<std::byte> bytes) = 0;
};

}  // namespace yoke::backend
