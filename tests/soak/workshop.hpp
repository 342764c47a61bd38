// What the soak's threads share.
#pragma once

#include <yoke/yoke.hpp>

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

namespace soak {

using Word = std::uint32_t;

/// A matrix in device or pinned memory, and what it will hold once its queue has caught up.
struct Piece {
    yoke::Array array;
    yoke::CommandQueue queue;  ///< The last to use it.
    std::vector<Word> expected{};
    bool unchecked = false;  ///< Whether it has been written since it was last read back.
    std::unique_ptr<yoke::Recording> recording{};

    [[nodiscard]] Word& at(std::int64_t row, std::int64_t column) {
        return expected[static_cast<std::size_t>(row * array.shape()[1] + column)];
    }
};

class Workshop {
public:
    static constexpr std::size_t queue_count = 4;

    static constexpr const char* stir_source = R"(
KERNEL void stir(GLOBAL uint* words, uint count, uint factor) {
    const uint i = get_global_id(0);
    if (i < count) words[i] = words[i] * factor + i;
})";

    const yoke::Context context{yoke::default_device()};
    const yoke::Kernel stir = context.compile(stir_source).kernel("stir");
    const yoke::TunedKernel tuned_stir{context, stir_source, "stir", group_sizes()};

    Workshop() {
        while (queues_.size() < queue_count) queues_.emplace_back(context);
    }

    [[nodiscard]] yoke::CommandQueue queue(std::size_t index) {
        const std::scoped_lock lock{mutex_};
        return queues_[index];
    }

    /// The old queue dies with its last user, often with work pending.
    void replace_queue(std::size_t index) {
        yoke::CommandQueue queue{context};
        const std::scoped_lock lock{mutex_};
        std::swap(queues_[index], queue);
    }

    /// Takes a piece, and gives the one that the last caller left.
    std::optional<Piece> exchange(std::optional<Piece> piece) {
        const std::scoped_lock lock{mutex_};
        return std::exchange(left_, std::move(piece));
    }

private:
    static yoke::SearchSpace group_sizes() {
        yoke::SearchSpace space;
        space.add("GROUP", {16, 32});
        return space;
    }

    std::mutex mutex_;
    std::vector<yoke::CommandQueue> queues_;
    std::optional<Piece> left_;
};

}  // namespace soak
