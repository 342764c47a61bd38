// The row that updates a kernel's parameters through mapped memory.
#include "bench/rows.hpp"
#include "data.hpp"

#include <chrono>
#include <cstring>
#include <thread>

namespace yoke::tool {
namespace {

constexpr std::size_t update_bytes = 256;

/// The seconds for one update that starts just after the load has.
double seconds_under(const Work& load, const std::function<void()>& update) {
    // The GPU takes a moment to switch from the other side's context.
    update();
    load.enqueue();
    std::this_thread::sleep_for(std::chrono::microseconds{200});
    const auto start = std::chrono::steady_clock::now();
    update();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    load.finish();
    return elapsed.count();
}

}  // namespace

Measurements rows::mapped_update(Bench& bench) {
    const Context& context = bench.context();
    const CommandQueue& queue = bench.queue();
    const MappedArray<std::byte> mapped{context, {update_bytes}};
    const Program program = context.compile(R"(
        KERNEL void empty(GLOBAL const char* array, int value) {}
        KERNEL void copy(GLOBAL const char* from, GLOBAL char* to) { to[get_global_id(0)] = from[get_global_id(0)]; })");
    std::vector<std::byte> values(update_bytes);
    fill_randomly(values);
    const DeviceArray<std::byte> seen{context, {update_bytes}};
    std::memcpy(mapped.host().data(), values.data(), update_bytes);
    queue.launch(program.kernel("copy"), {{update_bytes}, {32}}, mapped.device(), seen);
    require_right(seen.get(queue).to_vector() == values, "a mapped update");

    const Kernel empty = program.kernel("empty");
    const auto update = [&] {
        std::memcpy(mapped.host().data(), values.data(), update_bytes);
        queue.launch(empty, {{32}, {32}}, mapped.device(), 0);
        queue.finish();
    };
    BareDriver& bare = bench.bare();
    const BareMemory bare_host = bare.allocate_pinned(update_bytes);
    const BareMemory bare_device = bare.allocate(update_bytes);
    const auto bare_update = [&] {
        std::memcpy(bare_host.get(), values.data(), update_bytes);
        bare.upload(bare_host.get(), bare_device, update_bytes);
        bare.launch_empty(bare_device, 1);
        bare.finish();
    };
    const auto line = [&](const char* work, double seconds, double bare_seconds) {
        return Measurement{work,
                           Measurement::Unit::microseconds,
                           seconds * 1e6,
                           bare.name() + " pinned upload",
                           bare_seconds * 1e6,
                           bench.target(1)};
    };
    const auto [quiet, bare_quiet] = time_in_turns({update, [] {}}, {bare_update, [] {}}, 21);

    // Each side's load is on a second queue of its own driver.
    const std::size_t load_bytes = bench.scaled(256 * mebibyte);
    const CommandQueue loader{context};
    const HostArray<std::byte> load_src{context, {load_bytes}};
    const DeviceArray<std::byte> load_dest{context, {load_bytes}};
    const Work load{[&] {
                        loader.copy(load_src, load_dest);
                        loader.flush();
                    },
                    [&] { loader.finish(); }};
    const std::unique_ptr<BareDriver> bare_loader = bench.open_another_bare();
    const BareMemory bare_src = bare_loader->allocate_pinned(load_bytes);
    const BareMemory bare_dest = bare_loader->allocate(load_bytes);
    const Work bare_load{[&] { bare_loader->upload(bare_src.get(), bare_dest, load_bytes); },
                         [&] { bare_loader->finish(); }};
    std::vector<double> loaded;
    std::vector<double> bare_loaded;
    for (int round = 0; round < 31; ++round) {
        loaded.push_back(seconds_under(load, update));
        bare_loaded.push_back(seconds_under(bare_load, bare_update));
    }
    return {line("write 256 bytes, launch, wait", quiet, bare_quiet),
            line("the same during a 256 MiB upload", median(loaded), median(bare_loaded))};
}

}  // namespace yoke::tool
