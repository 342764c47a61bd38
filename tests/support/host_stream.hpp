// The reference for random streams.
#pragma once

#include <array>
#include <cstdint>

namespace test {

/// NumPy's generator, from its description: Philox 4x64-10 under a buffer of words, and a spare half.
class HostStream {
public:
    explicit HostStream(std::uint64_t seed) : seed_{seed} {}

    std::uint64_t word() {
        __extension__ using Wide = unsigned __int128;
        std::array<std::uint64_t, 4> c{position_ / 4 + 1};
        std::array<std::uint64_t, 2> key{seed_};
        for (int round = 0; round != 10; ++round) {
            const Wide first = Wide{c[0]} * 0xD2E7470EE14C6C93;
            const Wide second = Wide{c[2]} * 0xCA5A826395121157;
            c = {static_cast<std::uint64_t>(second >> 64U) ^ c[1] ^ key[0], static_cast<std::uint64_t>(second),
                 static_cast<std::uint64_t>(first >> 64U) ^ c[3] ^ key[1], static_cast<std::uint64_t>(first)};
            key = {key[0] + 0x9E3779B97F4A7C15, key[1] + 0xBB67AE8584CAA73B};
        }
        return c[position_++ % 4];
    }

    std::uint32_t half() {
        has_spare_ = !has_spare_;
        if (!has_spare_) return static_cast<std::uint32_t>(spare_ >> 32U);
        spare_ = word();
        return static_cast<std::uint32_t>(spare_);
    }

    float real() { return static_cast<float>(half() >> 8U) / 16777216; }

private:
    std::uint64_t seed_;
    std::uint64_t position_ = 0;
    std::uint64_t spare_ = 0;
    bool has_spare_ = false;
};

}  // namespace test
