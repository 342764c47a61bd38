// Ranks under MPI. Its default handler ends the program if one of the calls made here fails.
#include "ranks.hpp"

#include <yoke/mpi.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <optional>

namespace water {
namespace {

using Pair = std::array<int, 2>;

/// Tiles down and across, such that none is empty and the cuts between them are shortest.
Pair choose_division(const yoke::Shape& shape, int count) {
    const auto cut_length = [&](const Pair& tiles) { return (tiles[0] - 1) * shape[1] + (tiles[1] - 1) * shape[0]; };
    std::optional<Pair> best;
    for (int down = count; down >= 1; --down) {
        const Pair tiles{down, count / down};
        if (count % down != 0 || tiles[0] > shape[0] || tiles[1] > shape[1]) continue;
        if (!best || cut_length(tiles) < cut_length(*best)) best = tiles;
    }
    if (!best) {
        throw std::invalid_argument{
            fmt::format("a grid of {} x {} cells cannot be cut into {} tiles", shape[0], shape[1], count)};
    }
    return *best;
}

class MpiRanks final : public Ranks {
public:
    MpiRanks() {
        // Yoke has threads of its own, which never call MPI.
        int provided = 0;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
        MPI_Comm_size(MPI_COMM_WORLD, &count_);
    }

    ~MpiRanks() override {
        if (cartesian_ != MPI_COMM_NULL) MPI_Comm_free(&cartesian_);
        MPI_Finalize();
    }

    MpiRanks(const MpiRanks&) = delete;
    MpiRanks& operator=(const MpiRanks&) = delete;

    [[nodiscard]] int rank() const override { return rank_; }
    [[nodiscard]] int count() const override { return count_; }
    [[nodiscard]] yoke::Device device() const override { return yoke::mpi::local_device(MPI_COMM_WORLD); }

    [[nodiscard]] Tile divide(const Basin& basin) override {
        together([&] { require_same_on_all_ranks(basin.shape); });
        together([&] { tiles_ = choose_division(basin.shape, count_); });
        basin_ = basin;
        // A tile that spans an axis wraps round by itself.
        const Pair periodic{basin.periodic && tiles_[0] > 1, basin.periodic && tiles_[1] > 1};
        if (cartesian_ != MPI_COMM_NULL) MPI_Comm_free(&cartesian_);
        MPI_Cart_create(MPI_COMM_WORLD, 2, tiles_.data(), periodic.data(), 0, &cartesian_);
        return tile_of(rank_);
    }

    [[nodiscard]] Exchange connect(const Water& water) const override {
        const yoke::mpi::HaloExchange exchange{cartesian_, {water.h, water.hu, water.hv}};
        return [exchange](const yoke::CommandQueue& queue, const std::function<void()>& meanwhile) {
            exchange.start(queue);
            meanwhile();
            exchange.finish(queue);
        };
    }

    void share_maximum(const yoke::CommandQueue& queue, const yoke::DeviceArray<std::uint32_t>& number) override {
        if (count_ == 1) return;
        if (!pinned_) pinned_.emplace(queue.context(), number.shape());
        number.get(queue, *pinned_);
        MPI_Allreduce(MPI_IN_PLACE, pinned_->data(), 1, MPI_UINT32_T, MPI_MAX, cartesian_);
        queue.copy(*pinned_, number);
    }

    [[nodiscard]] yoke::HostArray<float> gather(const yoke::HostArray<float>& tile) const override {
        // A row at a time, as a whole tile can be more than MPI counts.
        if (rank_ != 0) {
            for (std::int64_t row = 0; row < tile.shape()[0]; ++row) {
                MPI_Send(&tile(row, 0), static_cast<int>(tile.shape()[1]), MPI_FLOAT, 0, 0, cartesian_);
            }
            return tile;
        }
        const yoke::HostArray<float> whole{basin_.shape};
        for (int source = 0; source < count_; ++source) {
            const yoke::HostArray<float> part = tile_of(source).of(whole);
            const int columns = static_cast<int>(part.shape()[1]);
            for (std::int64_t row = 0; row < part.shape()[0]; ++row) {
                if (source == 0) {
                    std::copy_n(&tile(row, 0), columns, &part(row, 0));
                } else {
                    MPI_Recv(&part(row, 0), columns, MPI_FLOAT, source, 0, cartesian_, MPI_STATUS_IGNORE);
                }
            }
        }
        return whole;
    }

    void abandon() const override { MPI_Abort(MPI_COMM_WORLD, 1); }

private:
    void collectively(const std::function<void()>& action) const override {
        yoke::mpi::collectively(MPI_COMM_WORLD, action);
    }

    /// Each rank reads the input for itself, and two machines may have different files under one name.
    static void require_same_on_all_ranks(const yoke::Shape& shape) {
        std::array first{shape[0], shape[1]};
        MPI_Bcast(first.data(), 2, MPI_INT64_T, 0, MPI_COMM_WORLD);
        if (yoke::Shape{first[0], first[1]} == shape) return;
        throw std::invalid_argument{fmt::format("the grid has {} x {} cells, but on rank 0 it has {} x {}", shape[0],
                                                shape[1], first[0], first[1])};
    }

    [[nodiscard]] Tile tile_of(int rank) const {
        Pair place{};
        MPI_Cart_coords(cartesian_, rank, 2, place.data());
        Tile tile;
        for (std::size_t axis = 0; axis < 2; ++axis) {
            const auto cut = [&](int index) { return basin_.shape[axis] * index / tiles_[axis]; };
            tile.first.push_back(cut(place[axis]));
            tile.shape.push_back(cut(place[axis] + 1) - cut(place[axis]));
            const Border periodic = tiles_[axis] == 1 ? Border::wrap : Border::rank;
            const Border outer = basin_.periodic ? periodic : Border::wall;
            tile.borders[2 * axis] = place[axis] == 0 ? outer : Border::rank;
            tile.borders[2 * axis + 1] = place[axis] == tiles_[axis] - 1 ? outer : Border::rank;
        }
        return tile;
    }

    int rank_ = 0;
    int count_ = 1;
    Basin basin_;
    Pair tiles_{};
    MPI_Comm cartesian_ = MPI_COMM_NULL;
    std::optional<yoke::HostArray<std::uint32_t>> pinned_;
};

}  // namespace

std::unique_ptr<Ranks> join_mpi_ranks() {
    return std::make_unique<MpiRanks>();
}

}  // namespace water
