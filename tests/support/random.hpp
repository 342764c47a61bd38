// Seeded random data.
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <span>
#include <type_traits>
#include <vector>

namespace test {

class Random {
public:
    explicit Random(std::uint64_t seed) : engine_{seed} {}

    /// From `low` to `high`, both included.
    template <typename Integer>
    Integer between(Integer low, std::type_identity_t<Integer> high) {
        return static_cast<Integer>(low + static_cast<Integer>(engine_() % static_cast<std::uint64_t>(high - low + 1)));
    }

    bool one_in(int odds) { return between(1, odds) == 1; }

    template <typename T>
    T pick(const std::vector<T>& choices) {
        return choices[between(std::size_t{0}, choices.size() - 1)];
    }

    void fill(std::span<std::byte> bytes) {
        std::uint64_t bits = 0;
        for (std::size_t i = 0; i < bytes.size(); ++i, bits >>= 8U) {
            if (i % sizeof bits == 0) bits = engine_();
            bytes[i] = static_cast<std::byte>(bits);
        }
    }

    /// Integers of any value, or reals from -1 to 1.
    template <typename T>
    std::vector<T> values(std::integral auto count) {
        std::vector<T> result(static_cast<std::size_t>(count));
        if constexpr (std::is_floating_point_v<T>) {
            for (T& value : result) value = std::uniform_real_distribution<T>{-1, 1}(engine_);
        } else {
            fill(std::as_writable_bytes(std::span{result}));
        }
        return result;
    }

private:
    std::mt19937_64 engine_;
};

}  // namespace test
