#include "runtime/memory/host_memory.hpp"

#include "base/fail.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

namespace yoke::detail {

std::size_t physical_memory() noexcept {
    static const auto bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    return bytes;
}

std::shared_ptr<std::byte> allocate_host(std::size_t bytes) {
    constexpr std::size_t huge_page = std::size_t{2} << 20U;
    const bool large = bytes >= 2 * huge_page;
    void* memory = nullptr;
    // Linux may grant more than it has, and kill the process when the pages are touched.
    if (bytes > physical_memory() || posix_memalign(&memory, large ? huge_page : 64, bytes) != 0) {
        fail<OutOfMemory>("cannot allocate {} bytes of host memory: the machine has {}", bytes, physical_memory());
    }
    // Faulting in small pages takes longer than the download that fills them.
    if (large) madvise(memory, bytes, MADV_HUGEPAGE);
    return {static_cast<std::byte*>(memory), std::free};
}

}  // namespace yoke::detail
