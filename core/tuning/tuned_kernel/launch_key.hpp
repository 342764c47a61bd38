// Which launches of a TunedKernel share a winner.
#pragma once

#include "backend/queue.hpp"

#include <yoke/config.hpp>
#include <yoke/launch.hpp>

#include <array>
#include <span>
#include <string_view>

namespace yoke::detail {

/// The dtypes and the rounded extents of some arguments, as the store has them.
Config key_for(std::span<const Argument> arguments);

/// The same as a few bytes, which every launch can afford to make.
class PackedKey {
public:
    explicit PackedKey(std::span<const Argument> arguments);

    [[nodiscard]] std::string_view bytes() const noexcept { return {bytes_.data(), size_}; }

private:
    std::size_t size_ = 0;
    std::array<char, backend::max_arguments * (2 + sizeof(std::uint32_t) + max_rank)> bytes_;
};

}  // namespace yoke::detail
