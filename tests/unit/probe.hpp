#pragma once

#include "unit/fixtures.hpp"

#include <functional>

namespace test {

/// An operation whose slots and work are the test's to choose.
struct Probe : yoke::Operation {
    explicit Probe(const yoke::CommandQueue& queue) : Operation{queue} {}
    using Operation::add_slot;

    void enqueue() override { work(); }

    std::function<void()> work = [] {};
};

}  // namespace test
