// Sorting short lines in registers.
#include "base/rounding.hpp"
#include "embedded/network_kernel.hpp"
#include "embedded/order_kernel.hpp"
#include "sort/order_call.hpp"

#include <yoke/error.hpp>

#include <algorithm>

namespace yoke::kernels {
namespace {

constexpr std::int64_t longest_without_sub_groups = 256;

std::int64_t item_bytes(DType key, bool has_cargo) {
    return std::int64_t{key.size == 8 ? 8 : 4} * (has_cargo ? 2 : 1);
}

class NetworkCall final : public OrderCall {
public:
    NetworkCall(const Context& context, Reading reading, bool descending, SortedRows rows)
        : OrderCall{context,
                    "yoke.sort_network",
                    source<embedded::order_kernel, embedded::network_kernel>(),
                    std::move(reading),
                    descending,
                    std::move(rows)} {}

private:
    [[nodiscard]] std::int64_t bytes() const { return item_bytes(reading().dtype_of(0), has_cargo()); }

    /// A CPU compiles slowly, so it pads the shortest lines more.
    [[nodiscard]] std::int64_t capacity() const {
        return std::max<std::int64_t>(power_of_two_above(length()), on_cpu() ? 8 : 2);
    }

    [[nodiscard]] Config key() const override { return {{"bytes", bytes()}, {"length", capacity()}}; }

    [[nodiscard]] std::vector<Config> configs(std::int64_t largest_group) const override {
        const std::int64_t room = longest_for_network(device(), reading().dtype_of(0), has_cargo());
        std::vector<Config> all;
        for (const std::int64_t wanted_bytes : on_cpu() ? std::vector{64} : std::vector{128, 64, 32}) {
            const std::int64_t wanted = std::min(held(wanted_bytes, static_cast<std::size_t>(bytes())), capacity());
            const std::int64_t items = std::max(wanted, capacity() / largest_group);
            if (items > 64)
                throw Unsupported{"sort: the driver allows too few work-items in a group for lines so long"};
            const std::int64_t team = capacity() / items;
            for (const std::int64_t group : {128, 256}) {
                add_new(all, {{"GROUP", std::max(team, std::min({group, room / items, largest_group}))},
                              {"TEAM", team},
                              {"PACKS", items}});
            }
        }
        return all;
    }

    void enqueue(const CommandQueue& queue, const Config& config, const Kernel& kernel) const override {
        const std::int64_t teams = config.get<std::int64_t>("GROUP") / config.get<std::int64_t>("TEAM");
        const auto kept = static_cast<std::uint32_t>((has_cargo() ? rows().cargo : rows().keys).shape()[1]);
        launch_into(rows(), queue, config, kernel, divide_up(lines(), teams), kept);
    }
};

}  // namespace

std::int64_t longest_for_network(const DeviceInfo& device, DType key, bool has_cargo) {
    // The work-group turns all that it holds in local memory, with a little padding.
    const std::int64_t bytes = local_memory_budget(device);
    // Without sub-groups, every step between work-items goes through that, and a radix sort is soon quicker.
    return std::min(bytes / item_bytes(key, has_cargo),
                    device.capabilities.sub_group_size == 1 ? longest_without_sub_groups : bytes);
}

std::shared_ptr<const BuiltinCall> network_call(const Context& context, Reading reading, bool descending,
                                                SortedRows rows) {
    return std::make_shared<NetworkCall>(context, std::move(reading), descending, std::move(rows));
}

}  // namespace yoke::kernels
