#pragma once

#include <yoke/search.hpp>

#include <vector>

namespace test {

/// Every configuration of a space, in a seeded order.
inline std::vector<yoke::Config> configurations(const yoke::SearchSpace& space) {
    std::vector<yoke::Config> all;
    yoke::search(space, [&](const yoke::Config& config) { return all.push_back(config), 1.0; });
    return all;
}

}  // namespace test
