#include "ranks.hpp"

#include <algorithm>
#include <cstdlib>

namespace water {
namespace {

class Alone final : public Ranks {
public:
    [[nodiscard]] int rank() const override { return 0; }
    [[nodiscard]] int count() const override { return 1; }
    [[nodiscard]] yoke::Device device() const override { return yoke::default_device(); }

    [[nodiscard]] Tile divide(const Basin& basin) override {
        const Border border = basin.periodic ? Border::wrap : Border::wall;
        return {{0, 0}, basin.shape, {border, border, border, border}};
    }

    [[nodiscard]] Exchange connect(const Water&) const override {
        return [](const yoke::CommandQueue&, const std::function<void()>& meanwhile) { meanwhile(); };
    }

    void share_maximum(const yoke::CommandQueue&, const yoke::DeviceArray<std::uint32_t>&) override {}
    [[nodiscard]] yoke::HostArray<float> gather(const yoke::HostArray<float>& tile) const override { return tile; }
    void abandon() const override {}

private:
    void collectively(const std::function<void()>& action) const override { action(); }
};

bool has_launcher() {
    return std::ranges::any_of(std::array{"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK"},
                               [](const char* variable) { return std::getenv(variable) != nullptr; });
}

}  // namespace

void Ranks::together(const std::function<void()>& action) const {
    try {
        collectively(action);
    } catch (const std::exception& error) {
        throw SharedFailure{error.what()};
    }
}

std::unique_ptr<Ranks> join_ranks() {
    // With no launcher, MPI_Init would start a daemon for nothing.
    if (!has_launcher()) return std::make_unique<Alone>();
#ifdef HAVE_MPI
    return join_mpi_ranks();
#else
    throw std::runtime_error{"an MPI launcher started this program, but it was built without MPI"};
#endif
}

}  // namespace water
