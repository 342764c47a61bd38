// A third backend, which runs a command only when someone waits for it. So any use of memory too early, and any wait
// that should not happen, shows every time. Every program has the same kernels, written in C++.
#include "backend/plugin.hpp"
#include "base/fail.hpp"
#include "faults.hpp"

#include <algorithm>
#include <cstring>
#include <deque>
#include <functional>
#include <mutex>
#include <utility>

yoke::doubles::Faults yoke_faults;

namespace yoke::deferred {
namespace {

constexpr std::size_t total_memory = std::size_t{64} << 20U;

std::recursive_mutex everything;
std::size_t allocated = 0;
double joules = 0;  // A launch takes as many as its value.

using Bytes = std::vector<std::byte>;

doubles::Faults& faults = yoke_faults;

/// An object of the backend's, whose making can fail and whose life is counted.
template <typename Interface>
class Counted : public Interface {
public:
    Counted() {
        faults.may_fail("making an object");
        ++faults.live_objects;
    }
    ~Counted() override { --faults.live_objects; }
};

/// A command holds its memory weakly, to notice when core has freed it too soon.
template <typename T>
std::shared_ptr<T> alive(const std::weak_ptr<T>& weak) {
    std::shared_ptr<T> strong = weak.lock();
    if (strong) return strong;
    ++faults.uses_after_free;
    fail<Error>("a command ran after something that it uses was freed");
}

class Buffer final : public Counted<backend::Buffer> {
public:
    Buffer(Memory memory, std::size_t size) : memory_{memory}, counted_{memory == Memory::pinned ? 0 : size} {
        const std::scoped_lock lock{everything};
        if (counted_ > total_memory - allocated) fail<OutOfMemory>("the deferred device is full");
        allocated += counted_;
        bytes_ = std::make_shared<Bytes>(size, std::byte{0xcd});
        first_ = {bytes_, bytes_->data()};
    }
    Buffer(const Buffer& whole, std::size_t offset)
        : memory_{whole.memory_}, bytes_{std::make_shared<Bytes>()}, first_{bytes_, whole.first_.get() + offset} {}
    ~Buffer() override {
        const std::scoped_lock lock{everything};
        allocated -= counted_;
        std::ranges::fill(*bytes_, std::byte{0xdd});
    }

    [[nodiscard]] std::byte* host() const noexcept override {
        return memory_ == Memory::device ? nullptr : first_.get();
    }
    [[nodiscard]] std::unique_ptr<backend::Buffer> part(std::size_t offset, std::size_t /*bytes*/) override {
        return std::make_unique<Buffer>(*this, offset);
    }
    void begin_host_access() override { faults.may_fail("begin_host_access"); }
    void end_host_access() override { faults.may_fail("end_host_access"); }
    [[nodiscard]] std::weak_ptr<std::byte> bytes() const { return first_; }

private:
    Memory memory_;
    std::size_t counted_ = 0;
    std::shared_ptr<Bytes> bytes_;  // A part has none of its own.
    std::shared_ptr<std::byte> first_;
};

/// Holds a line of texels.
struct Image final : Counted<backend::Image> {
    explicit Image(const backend::ImageDescription& description)
        : texel_bytes{description.format.dtype.size * static_cast<std::size_t>(description.format.components)},
          texels{Memory::device, description.extent[0] * texel_bytes} {}

    std::size_t texel_bytes;
    Buffer texels;
};

struct Stream {
    std::deque<std::function<void()>> pending;
    std::size_t completed = 0;
    std::exception_ptr failure;  // As on a real device, nothing after a failed command completes.

    void run_until(std::size_t count) {
        const std::scoped_lock lock{everything};
        while (completed < count) {
            if (failure) std::rethrow_exception(failure);
            const std::function<void()> command = std::move(pending.front());
            pending.pop_front();
            --faults.pending_commands;
            try {
                command();
            } catch (...) {
                failure = std::current_exception();
                faults.pending_commands -= static_cast<int>(std::exchange(pending, {}).size());
                throw;
            }
            ++completed;
        }
    }
};

class Event final : public Counted<backend::Event> {
public:
    Event(std::shared_ptr<Stream> stream, std::size_t count) : stream_{std::move(stream)}, count_{count} {}

    void wait() override {
        faults.may_fail("wait");
        stream_->run_until(count_);
    }
    [[nodiscard]] bool done() override {
        faults.may_fail("done");
        const std::scoped_lock lock{everything};
        if (stream_->completed < count_ && stream_->failure) std::rethrow_exception(stream_->failure);
        return stream_->completed >= count_;
    }
    [[nodiscard]] double seconds_since(backend::Event& earlier) override {
        faults.may_fail("seconds_since");
        return faults.seconds_for_each_command *
               (static_cast<double>(count_) - static_cast<double>(static_cast<Event&>(earlier).count_));
    }
    [[nodiscard]] std::function<void()> waiter() const {
        return [stream = stream_, count = count_] { stream->run_until(count); };
    }

private:
    std::shared_ptr<Stream> stream_;
    std::size_t count_;
};

struct Kernel final : Counted<backend::Kernel> {
    explicit Kernel(const std::string& kernel_name) : name{std::make_shared<std::string>(kernel_name)} {}
    [[nodiscard]] backend::KernelLimits limits() const override { return {.work_group_size = 64}; }

    std::shared_ptr<std::string> name;
};

class Program final : public Counted<backend::Program> {
public:
    [[nodiscard]] std::unique_ptr<backend::Kernel> kernel(const backend::Signature& signature) override {
        return std::make_unique<Kernel>(signature.name);
    }
    [[nodiscard]] backend::Symbol symbol(const std::string& /*name*/) override { fail<Unsupported>("no symbols"); }
};

class CommandQueue final : public Counted<backend::CommandQueue> {
public:
    void copy(const backend::Copy& copy) override {
        enqueue([copy, src = address_of(copy.src), dest = address_of(copy.dest)] {
            for (std::size_t z = 0; z < copy.slices; ++z) {
                for (std::size_t y = 0; y < copy.rows; ++y) {
                    std::memcpy(dest() + z * copy.dest.slice_pitch + y * copy.dest.row_pitch,
                                src() + z * copy.src.slice_pitch + y * copy.src.row_pitch, copy.width);
                }
            }
        });
    }

    void copy_image(backend::Image& image, backend::Buffer& dense, const backend::ImageCopy& box) override {
        auto& line = static_cast<Image&>(image);
        const backend::CopyEnd texels{&line.texels, nullptr, box.origin[0] * line.texel_bytes};
        const backend::CopyEnd other{&dense};
        copy({box.to_image ? other : texels, box.to_image ? texels : other, box.extent[0] * line.texel_bytes});
    }

    void zero(backend::Buffer& buffer, std::size_t offset, std::size_t bytes) override {
        enqueue([bytes, dest = address_of({&buffer, nullptr, offset})] { std::memset(dest(), 0, bytes); });
    }

    void launch(backend::Kernel& kernel, const backend::Launch& launch) override {
        int value = 0;
        std::memcpy(&value, launch.arguments[1].data, sizeof value);
        enqueue([name = std::weak_ptr{static_cast<Kernel&>(kernel).name},
                 bytes = launch.arguments[0].as<Buffer>().bytes(), items = launch.groups[0] * launch.local[0], value] {
            if (*alive(name) == "fault") fail<DeviceLost>("the deferred device faulted");
            joules += value;
            auto* values = reinterpret_cast<int*>(alive(bytes).get());
            for (std::size_t i = 0; i < items; ++i) values[i] = *alive(name) == "add" ? values[i] + value : value;
        });
    }

    [[nodiscard]] std::unique_ptr<backend::Event> marker() override {
        return std::make_unique<Event>(stream_, enqueued());
    }
    void wait_for(backend::Event& event) override { enqueue(static_cast<Event&>(event).waiter()); }
    void flush() override { faults.may_fail("flush"); }
    void finish() override {
        faults.may_fail("finish");
        stream_->run_until(enqueued());
    }

private:
    static std::function<std::byte*()> address_of(const backend::CopyEnd& end) {
        if (end.buffer == nullptr) return [end] { return end.host + end.offset; };
        return [end, bytes = static_cast<Buffer*>(end.buffer)->bytes()] { return alive(bytes).get() + end.offset; };
    }

    void enqueue(std::function<void()> command) {
        faults.may_fail("enqueueing");
        const std::scoped_lock lock{everything};
        if (stream_->failure) return;
        stream_->pending.push_back(std::move(command));
        ++faults.pending_commands;
    }

    [[nodiscard]] std::size_t enqueued() const {
        const std::scoped_lock lock{everything};
        return stream_->completed + stream_->pending.size() + (stream_->failure ? 1 : 0);
    }

    std::shared_ptr<Stream> stream_ = std::make_shared<Stream>();
};

class Context final : public Counted<backend::Context> {
public:
    [[nodiscard]] std::unique_ptr<backend::Buffer> allocate(Memory memory, std::size_t bytes) override {
        return std::make_unique<Buffer>(memory, bytes);
    }
    [[nodiscard]] std::unique_ptr<backend::CommandQueue> create_queue(bool /*profiling*/) override {
        return std::make_unique<CommandQueue>();
    }
    [[nodiscard]] std::unique_ptr<backend::Image> create_image(const backend::ImageDescription& description) override {
        return std::make_unique<Image>(description);
    }
    [[nodiscard]] std::string compiler_identity() const override { return "deferred"; }

    /// The kernels fill, add and fault each take (GLOBAL int*, int).
    [[nodiscard]] backend::Build compile(const backend::Source& source) override {
        using Kind = backend::Parameter::Kind;
        backend::Binary binary{source.text};
        for (const char* name : {"fill", "add", "fault"}) {
            binary.kernels.push_back({name, name, {{Kind::pointer, "int"}, {Kind::value, "int", sizeof(int)}}});
        }
        return {load(binary), binary};
    }
    [[nodiscard]] std::unique_ptr<backend::Program> load(const backend::Binary& /*binary*/) override {
        return std::make_unique<Program>();
    }
    [[nodiscard]] backend::Build import(std::string_view /*image*/) override { fail<Unsupported>("no binaries"); }
};

class Device final : public backend::Device {
public:
    Device(std::string name, DeviceKind kind) : name_{std::move(name)}, kind_{kind} {}

    [[nodiscard]] DeviceInfo describe() const override {
        const char* version = std::getenv("DEFERRED_DRIVER_VERSION");
        return {.name = name_,
                .platform = "Deferred",
                .driver_version = version != nullptr ? version : "1",
                .identity = name_,
                .kind = kind_,
                .compute_units = 1,
                .total_memory = total_memory,
                .limits = {64, {64, 64, 64}, {INT32_MAX, 65535, 65535}, 1024, total_memory, {4096, 0, 0}, 0, 1024},
                .capabilities = {.textures = has_extras(), .shared_memory = SharedMemory::coarse}};
    }
    [[nodiscard]] MappedMemory mapped_memory() const override {
        return has_extras() ? MappedMemory{MappedMemory::Kind::host} : backend::Device::mapped_memory();
    }
    [[nodiscard]] std::optional<double> joules_used() const override {
        const std::scoped_lock lock{everything};
        return has_extras() ? std::optional{joules} : std::nullopt;
    }
    [[nodiscard]] std::optional<std::size_t> free_memory() const override {
        const std::scoped_lock lock{everything};
        return total_memory - allocated;
    }
    [[nodiscard]] std::unique_ptr<backend::Context> create_context(void* /*native*/) const override {
        return std::make_unique<Context>();
    }

private:
    [[nodiscard]] bool has_extras() const { return kind_ == DeviceKind::accelerator; }

    std::string name_;
    DeviceKind kind_;
};

backend::Enumeration enumerate() {
    backend::Enumeration found;
    found.devices.push_back(std::make_unique<Device>("Slow Chip", DeviceKind::cpu));
    found.devices.push_back(std::make_unique<Device>("Odd Chip x1:b", DeviceKind::accelerator));
    found.devices.push_back(std::make_unique<Device>("Fast Chip", DeviceKind::gpu));
    return found;
}

}  // namespace
}  // namespace yoke::deferred

const yoke::backend::Plugin yoke_plugin{
    .abi = yoke::backend::abi, .priority = -1, .enumerate = yoke::deferred::enumerate};
