// The rows that move or clear whole arrays.
#include "bench/rows.hpp"
#include "data.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace yoke::tool {
namespace {

bool same_bytes(std::span<const std::byte> a, std::span<const std::byte> b) {
    return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size()) == 0;
}

Measurement pageable(Bench& bench, bool uploading) {
    const std::size_t bytes = bench.scaled(gibibyte);
    const CommandQueue& queue = bench.queue();
    std::vector<std::byte> sent(bytes);
    std::vector<std::byte> received(bytes);
    fill_randomly(sent);
    const DeviceArray<std::byte> device{bench.context(), {bytes}};
    device.set(queue, sent);
    device.get(queue, received);
    require_right(same_bytes(sent, received), "a copy of a std::vector");

    BareDriver& bare = bench.bare();
    const BareMemory bare_device = bench.random_memory(bytes);
    Measurement result =
        bench.compare_rates(uploading ? "1 GiB from a std::vector" : "1 GiB into a std::vector", bytes,
                            bench.on_yoke([&] { uploading ? device.set(queue, sent) : device.get(queue, received); }),
                            "pageable copy", bench.on_bare([&] {
                                uploading ? bare.upload(sent.data(), bare_device, bytes)
                                          : bare.download(bare_device, received.data(), bytes);
                            }));
    result.target = bench.target(uploading ? 4 : 2.5);
    return result;
}

}  // namespace

Measurements rows::upload(Bench& bench) {
    return {pageable(bench, true)};
}

Measurements rows::download(Bench& bench) {
    return {pageable(bench, false)};
}

Measurements rows::get_new(Bench& bench) {
    const std::size_t bytes = bench.scaled(256 * mebibyte);
    const Array sent = random_array(dtype<std::uint8_t>, {bytes});
    const Array device{bench.context(), sent.dtype(), sent.shape()};
    device.set(bench.queue(), sent);
    require_right(same_bytes(sent.buffer().host(), device.get(bench.queue()).buffer().host()), "a download");

    BareDriver& bare = bench.bare();
    const BareMemory bare_device = bench.random_memory(bytes);
    Measurement result = bench.compare_rates(
        "256 MiB into a new array", bytes, bench.on_yoke([&] { static_cast<void>(device.get(bench.queue())); }),
        "copy to new memory", bench.on_bare([&] {
            const std::unique_ptr<void, decltype(&std::free)> fresh{std::malloc(bytes), std::free};
            bare.download(bare_device, fresh.get(), bytes);
            bare.finish();
        }));
    result.target = bench.target(2.5);
    return {result};
}

Measurements rows::pinned(Bench& bench) {
    const std::size_t bytes = bench.scaled(256 * mebibyte);
    const CommandQueue& queue = bench.queue();
    const HostArray<std::byte> sent{bench.context(), {bytes}};
    const HostArray<std::byte> received{bench.context(), {bytes}};
    const DeviceArray<std::byte> device{bench.context(), {bytes}};
    fill_randomly(sent.buffer().host());
    fill_randomly(received.buffer().host());
    device.set(queue, sent);
    device.get(queue, received);
    require_right(same_bytes(sent.buffer().host(), received.buffer().host()), "a pinned copy");

    BareDriver& bare = bench.bare();
    const BareMemory bare_host = bare.allocate_pinned(bytes);
    const BareMemory bare_device = bare.allocate(bytes);
    std::memcpy(bare_host.get(), sent.data(), bytes);
    Measurements results{
        bench.compare_rates("256 MiB to the device", bytes, bench.on_yoke([&] { queue.copy(sent, device); }),
                            "pinned copy", bench.on_bare([&] { bare.upload(bare_host.get(), bare_device, bytes); })),
        bench.compare_rates("256 MiB to the host", bytes, bench.on_yoke([&] { queue.copy(device, received); }),
                            "pinned copy", bench.on_bare([&] { bare.download(bare_device, bare_host.get(), bytes); }))};
    for (Measurement& result : results) result.target = bench.target(0.98);
    return results;
}

Measurements rows::zero(Bench& bench) {
    const std::size_t bytes = bench.scaled(gibibyte);
    const DeviceArray<std::uint64_t> array{bench.context(), {bytes / 8}};
    array.set(bench.queue(), random_array(array.dtype(), array.shape()));
    array.zero(bench.queue());
    const HostArray<std::uint64_t> zeroed = array.get(bench.queue());
    require_right(std::count(zeroed.data(), zeroed.data() + zeroed.size(), 0U) == zeroed.size(), "zeroing");

    const BareMemory bare_array = bench.bare().allocate(bytes);
    Measurement result = bench.compare_rates("1 GiB", bytes, bench.on_yoke([&] { array.zero(bench.queue()); }),
                                             "memset", bench.on_bare([&] { bench.bare().zero(bare_array, bytes); }));
    result.target = bench.target_on_any_backend(0.92);
    return {result};
}

}  // namespace yoke::tool
