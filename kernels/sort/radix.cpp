// Sorting long lines, a byte of their keys at a time.
#include "base/rounding.hpp"
#include "embedded/digits_kernel.hpp"
#include "embedded/order_kernel.hpp"
#include "embedded/radix_pass_kernel.hpp"
#include "embedded/radix_starts_kernel.hpp"
#include "sort/order_call.hpp"

#include <yoke/scan.hpp>

#include <algorithm>

namespace yoke::kernels {
namespace {

constexpr std::int64_t digits = 256;

class StartsCall final : public OrderCall {
public:
    /// `starts` is full of zeros.
    StartsCall(const Context& context, Reading reading, bool descending, SortedRows rows, Buffer starts)
        : OrderCall{context,
                    "yoke.radix_starts",
                    source<embedded::order_kernel, embedded::digits_kernel, embedded::radix_starts_kernel>(),
                    std::move(reading),
                    descending,
                    std::move(rows)},
          starts_{std::move(starts)} {}

private:
    [[nodiscard]] Config key() const override { return {{"pack", pack()}}; }
    [[nodiscard]] std::vector<Config> configs(std::int64_t largest_group) const override {
        return configs_for_sweep(largest_group, {512, 16, 4});
    }

    void enqueue(const CommandQueue& queue, const Config& config, const Kernel& kernel) const override {
        const Segments segments = segments_for_sweep(config, 1);
        launch(queue, config, kernel, lines() * segments.count, flip(), segments.count, segments.span, starts_);
    }

    Buffer starts_;
};

class RadixCall final : public OrderCall {
public:
    RadixCall(const Context& context, Reading reading, bool descending, SortedRows rows)
        : OrderCall{context,
                    "yoke.radix_pass",
                    source<embedded::order_kernel, embedded::digits_kernel, embedded::radix_pass_kernel>(),
                    std::move(reading),
                    descending,
                    std::move(rows)} {}

private:
    [[nodiscard]] std::size_t widest() const { return std::max({key_bytes(), cargo_type().size, std::size_t{4}}); }

    /// Large tiles would leave most of the device idle.
    [[nodiscard]] bool is_small() const noexcept {
        return lines() * length() <= std::int64_t{4096} * device().compute_units;
    }

    [[nodiscard]] std::int64_t length_class() const {
        return power_of_two_above(std::min<std::int64_t>(length(), 16384));
    }

    [[nodiscard]] Config key() const override {
        return {{"bytes", widest()}, {"cargo", has_cargo()}, {"small", is_small()}, {"length", length_class()}};
    }

    [[nodiscard]] std::vector<Config> configs(std::int64_t largest_group) const override {
        std::vector<Config> all;
        const auto add = [&](std::int64_t group, std::int64_t items, int look) {
            // Each sub-group's counts take 1 KiB, which they share with the tile.
            const std::int64_t room = has_little_local_memory(device()) ? 12288 : 40960;
            group = std::min(
                {group, largest_group, power_of_two_below(std::min<std::int64_t>(room / 1024, 16)) * sub_group_size()});
            items = std::min({items, room / detail::to_int64(widest()) / group, divide_up(length_class(), group)});
            if (!device().capabilities.forward_progress) look = 0;
            // Cargo takes so many registers that too few work-groups are left to hide the wait for memory.
            const std::int64_t ahead = has_cargo() && !is_small() ? device().compute_units : 0;
            add_new(all, {{"GROUP", group},
                          {"PACKS", items},
                          {"LOOK", look},
                          {"ONE_LAUNCH", look != 0 && is_small()},
                          {"AHEAD", ahead}});
        };
        if (on_cpu()) {
            add(1, 4096, 1);
            for (const int look : {4, 0}) add(16, 8, look);
            return all;
        }
        add(256, held(is_small() ? 16 : 112, widest()), is_small() ? 8 : 4);
        for (const int group : {256, 512}) {
            for (const int bytes : {32, 80, 112, 128}) {
                for (const int look : {0, 4, 8}) add(group, held(bytes, widest()), look);
            }
        }
        return all;
    }

    void enqueue(const CommandQueue& queue, const Config& config, const Kernel& kernel) const override {
        const std::int64_t tiles =
            lines() * divide_up(length(), config.get<std::int64_t>("GROUP") * config.get<std::int64_t>("PACKS"));
        const auto passes = static_cast<std::uint32_t>(key_bytes());
        const DType link = reading().traversal().is_huge() ? dtype<std::uint64_t> : dtype<std::uint32_t>;
        // A line that is one tile needs no tables.
        const bool looks_back = tiles != lines() && config.get<int>("LOOK") != 0;
        const bool counts_first = tiles != lines() && !looks_back;
        const std::int64_t starts = looks_back ? lines() * passes * digits : 0;
        const std::int64_t links = (looks_back ? passes * (tiles + 1) : counts_first ? tiles : 0) * digits;
        const Buffer tables{context(), static_cast<std::size_t>(starts) * sizeof(std::uint64_t) +
                                           static_cast<std::size_t>(links) * link.size};
        if (looks_back) {
            queue.zero(tables);
            StartsCall{context(), reading(), descending(), rows(), tables}.run(queue);
        }

        const auto count = static_cast<std::size_t>(lines() * length());
        const auto temporary = [&](std::uint32_t first_used_in, std::size_t size) {
            return Buffer{context(), first_used_in + 1 < passes ? count * size : 0};
        };
        const std::size_t cargo_bytes = has_cargo() ? cargo_type().size : 0;
        const std::array codes{temporary(0, key_bytes()), temporary(1, key_bytes())};
        const std::array cargo{temporary(0, cargo_bytes), temporary(1, cargo_bytes)};
        // With few tiles, launches are most of the time.
        const bool in_one = looks_back && config.get<bool>("ONE_LAUNCH") && tiles <= 2 * device().compute_units;
        const std::uint32_t passes_in_launch = in_one ? passes : 1;
        for (std::uint32_t pass = 0; pass != passes; pass += passes_in_launch) {
            const auto launch_pass = [&](int counting) {
                launch_into(rows(), queue, config, kernel, tiles * passes_in_launch, codes[0], codes[1], cargo[0],
                            cargo[1], tables, pass, counting);
            };
            if (counts_first) {
                launch_pass(1);
                const Array counts{tables, link, {lines(), tiles / lines() * digits}};
                scan(queue, counts, counts, Reduction::sum(), {.exclusive = true});
            }
            launch_pass(0);
        }
    }
};

}  // namespace

std::shared_ptr<const BuiltinCall> radix_call(const Context& context, Reading reading, bool descending,
                                              SortedRows rows) {
    return std::make_shared<RadixCall>(context, std::move(reading), descending, std::move(rows));
}

}  // namespace yoke::kernels
