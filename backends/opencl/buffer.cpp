#include "opencl/buffer.hpp"

#include "common/vulkan_memory.hpp"
#include "opencl/context.hpp"

#include <bit>
#include <cstdlib>

namespace yoke::opencl {
namespace {

void check_allocation(cl_int status) {
    const bool exhausted = status == CL_OUT_OF_RESOURCES || status == CL_MAP_FAILURE;
    check(exhausted ? CL_MEM_OBJECT_ALLOCATION_FAILURE : status, "allocating memory");
}

cl::Buffer create(const Context& context, cl_mem_flags flags, std::size_t bytes, void* host = nullptr) {
    cl_int status = CL_SUCCESS;
    cl::Buffer memory{context.handle(), flags, bytes, host, &status};
    check_allocation(status);
    return memory;
}

std::unique_ptr<Buffer> allocate_device(const Context& context, std::size_t bytes) {
    cl::Buffer memory = create(context, CL_MEM_READ_WRITE, bytes);
    if (!context.device().is_cpu()) {
        // A GPU driver allocates at first use, when a failure could no longer be met by trimming the pool.
        const char byte = 0;
        check_allocation(context.service_queue().enqueueWriteBuffer(memory, CL_TRUE, 0, 1, &byte));
        // A blocking write has only read its source. Left pending, it could land on the owner's data.
        check_allocation(context.service_queue().finish());
    }
    return std::make_unique<Buffer>(std::move(memory), nullptr, nullptr);
}

/// OpenCL pins memory only as a buffer that stays mapped. Commands get the pointer, never the buffer.
std::unique_ptr<Buffer> allocate_pinned(const Context& context, std::size_t bytes) {
    const cl::Buffer memory = create(context, CL_MEM_ALLOC_HOST_PTR, bytes);
    const cl::CommandQueue& queue = context.service_queue();
    cl_int status = CL_SUCCESS;
    void* host =
        queue.enqueueMapBuffer(memory, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, nullptr, nullptr, &status);
    check_allocation(status);
    return std::make_unique<Buffer>(cl::Buffer{}, host, [&queue, memory, host] {
        queue.enqueueUnmapMemObject(memory, host);
        queue.finish();
    });
}

/// A buffer over an SVM pointer is the same memory, so commands and kernels need not know that it is SVM.
cl::Buffer alias(const Context& context, const std::shared_ptr<void>& host, std::size_t bytes) {
    if (!host) check_allocation(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    return create(context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes, host.get());
}

std::shared_ptr<void> allocate_svm(const Context& context, bool fine, std::size_t bytes) {
    const cl_svm_mem_flags flags = CL_MEM_READ_WRITE | (fine ? CL_MEM_SVM_FINE_GRAIN_BUFFER : 0);
    return {clSVMAlloc(context.handle()(), flags, bytes, 0), [&context](void* svm) {
                if (svm != nullptr) clSVMFree(context.handle()(), svm);
            }};
}

/// Memory that the host and the device can both use at any time.
std::unique_ptr<Buffer> allocate_coherent(const Context& context, std::size_t bytes) {
    constexpr std::size_t page = 4096;
    void* ordinary = nullptr;
    const bool svm = context.device().shared_memory() == SharedMemory::fine;
    if (!svm && posix_memalign(&ordinary, page, bytes) != 0) ordinary = nullptr;
    const std::shared_ptr<void> host =
        svm ? allocate_svm(context, true, bytes) : std::shared_ptr<void>{ordinary, std::free};
    return std::make_unique<Buffer>(alias(context, host, bytes), host.get(), [host] {});
}

/// The host takes its turn at a part by taking it at the whole.
class SubBuffer final : public Buffer {
public:
    SubBuffer(cl::Buffer memory, Buffer& whole, std::size_t offset) noexcept
        : Buffer{std::move(memory), whole.host() != nullptr ? whole.host() + offset : nullptr, nullptr},
          whole_{whole},
          offset_{offset} {}

    [[nodiscard]] backend::CopyEnd in_whole(const backend::CopyEnd& end) const noexcept override {
        return {&whole_, nullptr, offset_ + end.offset, end.row_pitch, end.slice_pitch};
    }

    void begin_host_access() override { whole_.begin_host_access(); }
    void end_host_access() override { whole_.end_host_access(); }

private:
    Buffer& whole_;
    std::size_t offset_;
};

/// Coarse-grained SVM, which is the host's only while it is mapped.
class CoarseBuffer final : public Buffer {
public:
    CoarseBuffer(const Context& context, const std::shared_ptr<void>& svm, std::size_t bytes)
        : Buffer{alias(context, svm, bytes), svm.get(), [svm] {}}, queue_{context.service_queue()}, bytes_{bytes} {}

    void begin_host_access() override {
        check(clEnqueueSVMMap(queue_(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, host(), bytes_, 0, nullptr, nullptr),
              "mapping shared memory");
    }

    void end_host_access() override {
        check(clEnqueueSVMUnmap(queue_(), host(), 0, nullptr, nullptr), "unmapping shared memory");
        check_work(queue_.finish(), "unmapping shared memory");
    }

private:
    const cl::CommandQueue& queue_;
    std::size_t bytes_;
};

/// Acquires or releases imported memory, by the function of that name.
cl_int hand_over(const Context& context, const char* name, const cl::Buffer& memory) {
    const auto enqueue = reinterpret_cast<clEnqueueAcquireExternalMemObjectsKHR_fn>(
        clGetExtensionFunctionAddressForPlatform(context.device().platform()(), name));
    if (enqueue == nullptr) return CL_SUCCESS;
    const cl_int status = enqueue(context.service_queue()(), 1, &memory(), 0, nullptr, nullptr);
    return status != CL_SUCCESS ? status : context.service_queue().finish();
}

std::unique_ptr<Buffer> import_from_vulkan(const Context& context, std::size_t bytes) {
    const vulkan::Allocation allocation{context.device().as_importer(), bytes};
    vulkan::Descriptor descriptor = allocation.export_descriptor();
    const std::array<cl_mem_properties, 3> properties{CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR,
                                                      static_cast<cl_mem_properties>(descriptor.number()), 0};
    cl_int status = CL_SUCCESS;
    cl::Buffer memory{clCreateBufferWithProperties(context.handle()(), properties.data(), CL_MEM_READ_WRITE,
                                                   allocation.size(), nullptr, &status)};
    check(status, "importing Vulkan memory");
    descriptor.imported();

    if (context.device().quirks().hangs_after_hand_over)
        return std::make_unique<Buffer>(std::move(memory), allocation.host(), [allocation] {});

    // Vulkan runs no command on the memory, so OpenCL holds it from first to last.
    check(hand_over(context, "clEnqueueAcquireExternalMemObjectsKHR", memory), "acquiring Vulkan memory");
    return std::make_unique<Buffer>(memory, allocation.host(), [&context, allocation, memory]() mutable {
        hand_over(context, "clEnqueueReleaseExternalMemObjectsKHR", memory);
        memory = cl::Buffer{};
    });
}

/// A query that fails leaves its 0, which means a buffer with memory of its own.
backend::Location locate(const cl::Buffer& memory) noexcept {
    if (memory() == nullptr) return {};
    void* host = nullptr;
    cl_mem whole = nullptr;
    std::size_t offset = 0;
    clGetMemObjectInfo(memory(), CL_MEM_HOST_PTR, sizeof host, &host, nullptr);
    clGetMemObjectInfo(memory(), CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &whole, nullptr);
    clGetMemObjectInfo(memory(), CL_MEM_OFFSET, sizeof offset, &offset, nullptr);
    if (whole != nullptr) {
        const backend::Location outer = locate(cl::Buffer{whole, true});
        return {outer.space, outer.offset + offset};
    }
    cl_mem_flags flags = 0;
    clGetMemObjectInfo(memory(), CL_MEM_FLAGS, sizeof flags, &flags, nullptr);
    if ((flags & CL_MEM_USE_HOST_PTR) == 0) return {memory(), 0};
    return {nullptr, reinterpret_cast<std::uintptr_t>(host)};
}

/// Memory of the caller's, which is only as aligned as the caller made it.
class CallersBuffer final : public Buffer {
public:
    explicit CallersBuffer(cl::Buffer memory) noexcept : Buffer{std::move(memory), nullptr, nullptr} {}

    [[nodiscard]] std::size_t alignment() const noexcept override {
        return std::size_t{1} << std::countr_zero(location().offset | backend::vector_alignment);
    }
};

}  // namespace

Buffer::Buffer(cl::Buffer memory, void* host, std::function<void()> release) noexcept
    : memory_{std::move(memory)},
      host_{static_cast<std::byte*>(host)},
      location_{locate(memory_)},
      release_{std::move(release)} {}

Buffer::~Buffer() {
    memory_ = cl::Buffer{};
    if (release_) release_();
}

std::unique_ptr<backend::Buffer> Buffer::part(std::size_t offset, std::size_t bytes) {
    const cl_buffer_region region{offset, bytes};
    cl_int status = CL_SUCCESS;
    cl::Buffer memory = memory_.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    check(status, "making a sub-buffer");
    return std::make_unique<SubBuffer>(std::move(memory), *this, offset);
}

std::unique_ptr<Buffer> adopt(cl::Buffer memory, bool in_place) {
    if (in_place) return std::make_unique<CallersBuffer>(std::move(memory));
    return std::make_unique<Buffer>(std::move(memory), nullptr, nullptr);
}

std::unique_ptr<Buffer> allocate(const Context& context, Memory memory, std::size_t bytes) {
    switch (memory) {
        case Memory::pinned: return allocate_pinned(context, bytes);
        case Memory::mapped:
            return context.device().coherent_with_host() ? allocate_coherent(context, bytes)
                                                         : import_from_vulkan(context, bytes);
        case Memory::shared:
            if (context.device().shared_memory() == SharedMemory::fine) return allocate_coherent(context, bytes);
            return std::make_unique<CoarseBuffer>(context, allocate_svm(context, false, bytes), bytes);
        default: return allocate_device(context, bytes);
    }
}

}  // namespace yoke::opencl
