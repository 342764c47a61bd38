// Each built-in as a change to an array of words, beside the same change on the host.
#pragma once

#include <yoke/yoke.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace test {

struct BuiltInStep {
    const char* name;

    /// The array is of uint32, has one axis, and has an odd length above 16. It only enqueues.
    void (*on_device)(const yoke::CommandQueue& queue, const yoke::Array& words);
    void (*on_host)(std::vector<std::uint32_t>& words);
};

std::span<const BuiltInStep> built_in_steps();

}  // namespace test
