// Every rank runs every test. A REQUIRE that failed on one would leave the others waiting, so there are only CHECKs.
#include "support/catch.hpp"
#include "support/random.hpp"
#include "support/system.hpp"

#include <yoke/mpi.hpp>

#include <algorithm>

using yoke::HaloArray;
using yoke::Shape;
using yoke::mpi::HaloExchange;

namespace {

struct OnRanks {
    static const yoke::Context& shared_context() {
        static const yoke::Context instance{yoke::mpi::local_device(MPI_COMM_WORLD)};
        return instance;
    }

    OnRanks() {
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        MPI_Comm_size(MPI_COMM_WORLD, &count);
    }

    yoke::CommandQueue queue{shared_context()};
    int rank = 0;
    int count = 0;
};

struct Cartesian {
    Cartesian(const std::vector<int>& tiles_along, const std::vector<int>& wraps)
        : tiles{tiles_along}, periodic{wraps}, place(tiles.size()) {
        const auto dimensions = static_cast<int>(tiles.size());
        MPI_Cart_create(MPI_COMM_WORLD, dimensions, tiles.data(), periodic.data(), 0, &handle);
        MPI_Cart_get(handle, dimensions, tiles.data(), periodic.data(), place.data());
    }
    ~Cartesian() { MPI_Comm_free(&handle); }
    Cartesian(const Cartesian&) = delete;
    Cartesian& operator=(const Cartesian&) = delete;

    std::vector<int> tiles;
    std::vector<int> periodic;
    std::vector<int> place;
    MPI_Comm handle = MPI_COMM_NULL;
};

/// Every way to arrange the ranks along so many axes.
std::vector<std::vector<int>> divisions(int count, std::size_t axes) {
    if (axes == 1) return {{count}};
    std::vector<std::vector<int>> all;
    for (int last = 1; last <= count; ++last) {
        if (count % last != 0) continue;
        for (const std::vector<int>& rest : divisions(count / last, axes - 1)) all.emplace_back(rest).push_back(last);
    }
    return all;
}

/// One rank's tile of a random global array, which each rank also has whole on the host.
template <typename T>
class Tiled {
public:
    Tiled(const yoke::CommandQueue& queue, const Cartesian& grid, const Shape& global, const Shape& halo)
        : grid_{grid}, global_{global}, array_{queue, tile_shape(), halo} {}

    [[nodiscard]] const HaloArray<T>& array() const { return array_; }

    /// Enqueues new values for the interior, and poison for the ghost cells.
    void renew(const yoke::CommandQueue& queue, test::Random& random) {
        const yoke::HostArray<T> values{global_};
        random.fill(values.buffer().host());
        const Shape whole = array_.whole().shape();
        const yoke::HostArray<T> start{queue.context(), whole};
        expected_.clear();
        for (std::int64_t cell = 0; cell < start.size(); ++cell) {
            bool is_ghost = false;
            bool is_outside = false;
            std::int64_t source = 0;
            std::int64_t rest = cell;
            for (std::size_t axis = whole.rank(); axis-- > 0; rest /= whole[axis]) {
                const std::int64_t local = rest % whole[axis] - array_.halo()[axis];
                const std::int64_t index = cut(axis, 0) + local;
                is_ghost |= local < 0 || local >= array_.shape()[axis];
                is_outside |= grid_.periodic[axis] == 0 && (index < 0 || index >= global_[axis]);
                source += (index + global_[axis]) % global_[axis] * values.strides()[axis];
            }
            start.data()[cell] = is_ghost ? poison : values.data()[source];
            expected_.push_back(is_outside ? poison : values.data()[source]);
        }
        queue.copy(start, array_.whole());
    }

    [[nodiscard]] bool is_right(const yoke::CommandQueue& queue) const {
        return array_.whole().get(queue).to_vector() == expected_;
    }

private:
    static constexpr T poison = 0x5a;

    [[nodiscard]] std::int64_t cut(std::size_t axis, int side) const {
        return global_[axis] * (grid_.place[axis] + side) / grid_.tiles[axis];
    }

    [[nodiscard]] Shape tile_shape() const {
        Shape shape;
        for (std::size_t axis = 0; axis < global_.rank(); ++axis) shape.push_back(cut(axis, 1) - cut(axis, 0));
        return shape;
    }

    const Cartesian& grid_;
    Shape global_;
    HaloArray<T> array_;
    std::vector<T> expected_;
};

}  // namespace

TEST_CASE_METHOD(OnRanks, "an exchange gives each tile its surroundings in the global array") {
    struct Case {
        Shape global;
        Shape halo;
        Shape other_halo;
    };
    // The tall one has more rows than a driver's rectangular copy is given.
    for (const auto& [global, halo, other_halo] :
         {Case{{13}, {3}, {1}}, Case{{9, 141}, {2, 3}, {1, 0}}, Case{{9001, 5}, {0, 1}, {0, 1}},
          Case{{5, 9, 11}, {1, 2, 1}, {1, 1, 2}}}) {
        for (const std::vector<int>& tiles : divisions(count, global.rank())) {
            for (unsigned wraps = 0; wraps < 1U << global.rank(); ++wraps) {
                std::vector<int> periodic;
                for (std::size_t axis = 0; axis < global.rank(); ++axis) periodic.push_back((wraps >> axis & 1U) != 0);
                CAPTURE(rank, global, tiles, periodic);
                const Cartesian grid{tiles, periodic};
                Tiled<std::uint8_t> narrow{queue, grid, global, halo};
                Tiled<std::int64_t> wide{queue, grid, global, other_halo};
                const HaloExchange exchange{grid.handle, {narrow.array(), wide.array()}};
                test::Random random{wraps};
                for (int round = 0; round < 2; ++round) {
                    narrow.renew(queue, random);
                    wide.renew(queue, random);
                    exchange.start(queue);
                    exchange.finish(queue);
                    CHECK(narrow.is_right(queue));
                    CHECK(wide.is_right(queue));
                }
            }
        }
    }
}

TEST_CASE_METHOD(OnRanks, "an exchange refuses what does not fit, and works afterwards") {
    const Cartesian line{{count}, {1}};
    const HaloArray<int> field{queue, {2}, {1}, std::vector{rank, rank}};
    const yoke::CommandQueue foreign{yoke::Context{queue.context().device()}};
    CHECK_FAILS(InvalidArgument, "MPI_COMM_NULL", HaloExchange{MPI_COMM_NULL, {field}});
    CHECK_FAILS(InvalidArgument, "from MPI_Cart_create", HaloExchange{MPI_COMM_WORLD, {field}});
    CHECK_FAILS(InvalidArgument, "at least one field", HaloExchange{line.handle, {}});
    CHECK_FAILS(InvalidArgument, "field 1 has rank 2, but the communicator has 1",
                HaloExchange{line.handle, {field, HaloArray<int>{queue, {2, 2}, {1, 1}}}});
    CHECK_FAILS(InvalidArgument, "field 1 belongs to another context",
                HaloExchange{line.handle, {field, HaloArray<int>{foreign, {2}, {1}}}});
    CHECK_FAILS(InvalidArgument, "no edge to send", HaloExchange{line.handle, {HaloArray<int>{queue, {1}, {2}}}});

    const HaloExchange exchange{line.handle, {field}};
    CHECK_FAILS(InvalidArgument, "has not started", exchange.finish(queue));
    CHECK_FAILS(InvalidArgument, "own context", exchange.start(foreign));
    exchange.start(queue);
    CHECK_FAILS(InvalidArgument, "started already", exchange.start(queue));
    exchange.finish(queue);
    CHECK(field.whole().get(queue).to_vector() ==
          std::vector{(rank + count - 1) % count, rank, rank, (rank + 1) % count});
}

TEST_CASE_METHOD(OnRanks, "one rank's mismatch fails on every rank", "[several-ranks]") {
    const Cartesian column{{count, 1}, {0, 0}};
    const HaloArray<int> usual{queue, {4, 6}, {1, 1}};
    const auto connect_with = [&](const std::vector<HaloExchange::Field>& odd) {
        return HaloExchange{column.handle, rank == 1 ? odd : std::vector<HaloExchange::Field>{usual}};
    };
    CHECK_FAILS(Error, "along axis 0, the edges of rank", connect_with({HaloArray<int>{queue, {4, 7}, {1, 1}}}));
    CHECK_FAILS(Error, "int32 (2, 8)", connect_with({HaloArray<int>{queue, {4, 6}, {2, 1}}}));
    CHECK_FAILS(Error, "float32 (1, 8)", connect_with({HaloArray<float>{queue, {4, 6}, {1, 1}}}));
    CHECK_FAILS(Error, "int32 (1, 8), int32 (1, 8)", connect_with({usual, usual}));
    CHECK_FAILS(Error, "no edge to send", connect_with({HaloArray<int>{queue, {1, 6}, {2, 1}}}));
    CHECK_FAILS(Error, "field 0 has rank 1", connect_with({HaloArray<int>{queue, {4}, {1}}}));
}

TEST_CASE_METHOD(OnRanks, "a failure on one rank reaches all") {
    CHECK_FAILS(InvalidArgument, "an empty one", yoke::mpi::collectively(MPI_COMM_WORLD, {}));
    const auto fail_on_last = [&] {
        if (rank == count - 1) throw yoke::OutOfMemory{"no room"};
    };
    if (rank == count - 1) {
        CHECK_FAILS(OutOfMemory, "no room", yoke::mpi::collectively(MPI_COMM_WORLD, fail_on_last));
    } else {
        CHECK_FAILS(Error, "on rank " + std::to_string(count - 1) + ": no room",
                    yoke::mpi::collectively(MPI_COMM_WORLD, fail_on_last));
    }
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    MPI_Comm_get_errhandler(MPI_COMM_WORLD, &handler);
    CHECK(handler == MPI_ERRORS_ARE_FATAL);
}

TEST_CASE_METHOD(OnRanks, "a failure of MPI is an exception") {
    // An attribute that refuses to be copied makes MPI_Comm_dup fail.
    const Cartesian line{{count}, {0}};
    const auto refuse = [](MPI_Comm, int, void*, void*, void*, int*) -> int { return MPI_ERR_OTHER; };
    int key = MPI_KEYVAL_INVALID;
    MPI_Comm_create_keyval(refuse, MPI_COMM_NULL_DELETE_FN, &key, nullptr);
    MPI_Comm_set_attr(line.handle, key, nullptr);
    CHECK_FAILS(Error, "MPI_Comm_dup failed: MPI_ERR_OTHER", yoke::mpi::local_device(line.handle));
    MPI_Comm_free_keyval(&key);
}

TEST_CASE_METHOD(OnRanks, "the ranks of a machine take its cards in turn, within the environment's choice") {
    const test::ScopedVariable any_device{"YOKE_DEVICE", std::nullopt};
    const yoke::DeviceInfo& best = yoke::default_device().info();
    std::vector<yoke::Device> cards = yoke::devices();
    std::erase_if(cards, [&](const yoke::Device& card) {
        return card.info().backend != best.backend || card.info().platform != best.platform;
    });
    const std::size_t rank_on_machine = std::stoul(std::getenv("OMPI_COMM_WORLD_LOCAL_RANK"));
    CHECK(yoke::mpi::local_device(MPI_COMM_WORLD) == cards[rank_on_machine % cards.size()]);

    const test::ScopedVariable last{"YOKE_DEVICE", best.backend + ":" + std::to_string(cards.size() - 1)};
    CHECK(yoke::mpi::local_device(MPI_COMM_WORLD) == yoke::default_device());

    const test::ScopedVariable absent{"YOKE_DEVICE", rank == 0 ? "no such card" : ""};
    CHECK_FAILS(Error, "no usable device fits", yoke::mpi::local_device(MPI_COMM_WORLD));
}

TEST_CASE_METHOD(OnRanks, "the manual's exchange runs") {
    const Cartesian ring{{count, 1}, {1, 0}};
    MPI_Comm cartesian = ring.handle;
    const int rows = 2;
    const int columns = 3;
    {
#include "snippets/interop_2.inc"
        heat.interior().set(queue, std::vector(6, static_cast<float>(rank)));
        exchange.start(queue);
        exchange.finish(queue);
        CHECK(heat.whole().get(queue)(-1, 1) == static_cast<float>((rank + 1) % count));
    }
}
