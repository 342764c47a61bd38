// The OpenCL backend with graphs, which run their commands in a random order that their edges allow. So a dependency
// that core has missed gives a wrong result, with real kernels and on any machine.
//
// With SHUFFLING_DROPS_EDGE set, each graph ignores one edge, to show that the tests would notice. A test can also
// make any call fail, which the deferred backend cannot do for a built-in, as it has no compiler.
#include "backend/plugin.hpp"
#include "base/fail.hpp"
#include "faults.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <random>
#include <utility>

yoke::doubles::Faults yoke_faults;

namespace yoke::shuffling {
namespace {

template <typename Real>
Real& fallible(const std::unique_ptr<Real>& real) {
    yoke_faults.may_fail("a call");
    return *real;
}

class Graph final : public backend::Graph {
public:
    explicit Graph(std::span<const backend::GraphNode> nodes) {
        bool drops = std::getenv("SHUFFLING_DROPS_EDGE") != nullptr;
        for (const backend::GraphNode& node : nodes) {
            std::span<const std::size_t> after = node.after;
            if (!after.empty() && nodes_.size() >= nodes.size() / 2 && std::exchange(drops, false))
                after = after.subspan(1);
            for (const std::size_t earlier : after) nodes_[earlier].followers.push_back(nodes_.size());
            nodes_.push_back({node.put, after.size()});
        }
    }

    void launch(backend::CommandQueue& queue) override {
        static std::atomic<unsigned> launches = 0;
        std::mt19937 random{launches++};
        // With a fixed rank for each node, one can be overtaken by a long chain, which fresh draws would seldom allow.
        std::vector<std::pair<std::size_t, std::size_t>> ready;
        const auto release = [&](std::size_t node) {
            ready.emplace_back(random(), node);
            std::ranges::push_heap(ready);
        };
        std::vector<std::size_t> waits;
        for (const Node& node : nodes_) {
            if (node.waits == 0) release(waits.size());
            waits.push_back(node.waits);
        }
        while (!ready.empty()) {
            std::ranges::pop_heap(ready);
            const Node& next = nodes_[ready.back().second];
            ready.pop_back();
            next.put(queue);
            for (const std::size_t follower : next.followers) {
                if (--waits[follower] == 0) release(follower);
            }
        }
    }

private:
    struct Node {
        backend::Commands put;
        std::size_t waits;
        std::vector<std::size_t> followers{};
    };

    std::vector<Node> nodes_;
};

class CommandQueue final : public backend::CommandQueue {
public:
    explicit CommandQueue(std::unique_ptr<backend::CommandQueue> real) : real_{std::move(real)} {}

    std::unique_ptr<backend::Graph> make_graph(std::span<const backend::GraphNode> nodes) override {
        yoke_faults.may_fail("making a graph");
        return std::make_unique<Graph>(nodes);
    }

    [[nodiscard]] void* native() const noexcept override { return real_->native(); }
    void copy(const backend::Copy& copy) override { fallible(real_).copy(copy); }
    void zero(backend::Buffer& buffer, std::size_t offset, std::size_t bytes) override {
        fallible(real_).zero(buffer, offset, bytes);
    }
    void launch(backend::Kernel& kernel, const backend::Launch& launch) override {
        fallible(real_).launch(kernel, launch);
    }
    void copy_image(backend::Image& image, backend::Buffer& dense, const backend::ImageCopy& copy) override {
        fallible(real_).copy_image(image, dense, copy);
    }
    std::unique_ptr<backend::Event> marker() override { return fallible(real_).marker(); }
    void wait_for(backend::Event& event) override { fallible(real_).wait_for(event); }
    void flush() override { fallible(real_).flush(); }
    void finish() override { fallible(real_).finish(); }

private:
    std::unique_ptr<backend::CommandQueue> real_;
};

class Context final : public backend::Context {
public:
    explicit Context(std::unique_ptr<backend::Context> real) : real_{std::move(real)} {}

    std::unique_ptr<backend::CommandQueue> create_queue(bool profiling) override {
        return std::make_unique<CommandQueue>(fallible(real_).create_queue(profiling));
    }

    [[nodiscard]] void* native() const noexcept override { return real_->native(); }
    [[nodiscard]] std::string compiler_identity() const override { return real_->compiler_identity(); }
    [[nodiscard]] backend::Headers standard_headers() const override { return real_->standard_headers(); }
    [[nodiscard]] std::string respell(std::string portable) const override {
        return real_->respell(std::move(portable));
    }
    std::unique_ptr<backend::Buffer> allocate(Memory memory, std::size_t bytes) override {
        return fallible(real_).allocate(memory, bytes);
    }
    backend::Build compile(const backend::Source& source) override { return fallible(real_).compile(source); }
    std::unique_ptr<backend::Program> load(const backend::Binary& binary) override {
        return fallible(real_).load(binary);
    }
    backend::Build import(std::string_view image) override { return real_->import(image); }
    std::unique_ptr<backend::Image> create_image(const backend::ImageDescription& description) override {
        return real_->create_image(description);
    }
    std::unique_ptr<backend::FftLibrary> open_fft_library() override { return real_->open_fft_library(); }
    backend::Interop* interop() noexcept override { return real_->interop(); }

private:
    std::unique_ptr<backend::Context> real_;
};

class Device final : public backend::Device {
public:
    explicit Device(std::unique_ptr<backend::Device> real) : real_{std::move(real)} {}

    [[nodiscard]] std::unique_ptr<backend::Context> create_context(void* native) const override {
        return std::make_unique<Context>(real_->create_context(native));
    }

    [[nodiscard]] DeviceInfo describe() const override { return real_->describe(); }
    [[nodiscard]] std::optional<std::size_t> free_memory() const override { return real_->free_memory(); }
    [[nodiscard]] backend::Shortfalls shortfalls() const noexcept override { return real_->shortfalls(); }

private:
    std::unique_ptr<backend::Device> real_;
};

backend::Enumeration enumerate() {
    const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe");
    void* const library = dlopen((program.parent_path() / "../lib/libyoke-backend-opencl.so").c_str(), RTLD_NOW);
    if (library == nullptr) fail<Error>("cannot load the OpenCL backend: {}", dlerror());
    backend::Enumeration found = static_cast<const backend::Plugin*>(dlsym(library, "yoke_plugin"))->enumerate();
    for (std::unique_ptr<backend::Device>& device : found.devices) device = std::make_unique<Device>(std::move(device));
    return found;
}

}  // namespace
}  // namespace yoke::shuffling

const yoke::backend::Plugin yoke_plugin{
    .abi = yoke::backend::abi, .priority = -1, .enumerate = yoke::shuffling::enumerate};
