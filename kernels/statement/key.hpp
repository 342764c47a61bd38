// A key for a cache, which is quick to put together from numbers and texts.
#pragma once

#include <yoke/shape.hpp>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace yoke::kernels {

class Key {
public:
    template <typename... Numbers>
    void add(Numbers... numbers) {
        (add_word(static_cast<std::int64_t>(numbers)), ...);
    }

    /// Several numbers below 256, in one word.
    template <typename... Numbers>
        requires(sizeof...(Numbers) <= sizeof(std::int64_t))
    void add_small(Numbers... numbers) {
        std::uint64_t word = 0;
        ((word = word << 8U | static_cast<std::uint8_t>(numbers)), ...);
        add(word);
    }

    void add_shape(const Shape& shape) {
        add(shape.rank());
        for (const std::int64_t extent : shape) add(extent);
    }

    void add_text(std::string_view text) {
        add(text.size());
        for (const char letter : text) add(letter);
    }

    [[nodiscard]] std::string_view bytes() {
        if (earlier_.empty()) return latest();
        spill();
        return earlier_;
    }

private:
    void add_word(std::int64_t word) {
        if (count_ == words_.size()) [[unlikely]]
            spill();
        words_[count_++] = word;
    }

    void spill() {
        earlier_ += latest();
        count_ = 0;
    }

    [[nodiscard]] std::string_view latest() const noexcept {
        return {reinterpret_cast<const char*>(words_.data()), count_ * sizeof(std::int64_t)};
    }

    std::array<std::int64_t, 48> words_{};  // Enough for a small statement, which so allocates nothing.
    std::size_t count_ = 0;
    std::string earlier_;
};

}  // namespace yoke::kernels
