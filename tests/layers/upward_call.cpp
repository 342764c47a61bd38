// Every layer sees the public headers, so only the linker can tell that queues belong above the memory layer.
#include <yoke/queue.hpp>

YOKE_API void finish(const yoke::CommandQueue& queue) {
    queue.finish();
}
