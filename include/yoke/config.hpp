// One choice of values for a kernel's tunable parameters.
#pragma once

#include <yoke/api.hpp>
#include <yoke/program.hpp>
#include <yoke/shape.hpp>

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace yoke {
inline namespace v2 {

/// An integer, a real, a boolean or a string. Values of different kinds are never equal.
class YOKE_API Value {
public:
    using Variant = std::variant<std::int64_t, double, bool, std::string>;

    template <std::integral T>
    Value(T value) noexcept : value_{detail::to_int64(value)} {}
    Value(bool value) noexcept : value_{value} {}
    Value(double value) noexcept : value_{value} {}
    Value(std::string value) noexcept : value_{std::move(value)} {}
    Value(std::string_view value) : value_{std::string{value}} {}
    Value(const char* value) : value_{std::string{value}} {}

    [[nodiscard]] const Variant& variant() const noexcept { return value_; }

    /// "64", "0.5", "true", or the string itself, whatever the locale.
    [[nodiscard]] std::string to_string() const;

    bool operator==(const Value&) const = default;

private:
    Variant value_;
};

/// Named values, in the order in which they were set. Equality ignores that order.
class YOKE_API Config {
public:
    using Entry = std::pair<std::string, Value>;

    Config() = default;
    Config(std::initializer_list<Entry> entries);

    /// Adds a value, or replaces the one of that name.
    void set(std::string_view name, Value value);

    /// Null if there is no such name.
    [[nodiscard]] const Value* find(std::string_view name) const noexcept;

    /// The value as an integer type, a real type (from an integer too), bool or std::string.
    /// Throws InvalidArgument if the name is absent, or the value is of another kind or does not fit.
    template <typename T>
    [[nodiscard]] T get(std::string_view name) const {
        if constexpr (std::same_as<T, bool>) {
            return boolean(name);
        } else if constexpr (std::integral<T>) {
            using Limits = std::numeric_limits<T>;
            return static_cast<T>(integer(name, Limits::min(), detail::to_int64(Limits::max())));
        } else if constexpr (std::floating_point<T>) {
            return static_cast<T>(real(name));
        } else {
            return T{text(name)};
        }
    }

    /// A macro for each value. A boolean is 1 or 0, and a string is its text, without quotes.
    [[nodiscard]] Defines defines() const;

    /// "BLOCK=64 ITEMS=2".
    [[nodiscard]] std::string to_string() const;

    [[nodiscard]] auto begin() const noexcept { return entries_.begin(); }
    [[nodiscard]] auto end() const noexcept { return entries_.end(); }
    [[nodiscard]] std::size_t size() const noexcept { return entries_.size(); }

    bool operator==(const Config& other) const;

private:
    [[nodiscard]] std::int64_t integer(std::string_view name, std::int64_t low, std::int64_t high) const;
    [[nodiscard]] double real(std::string_view name) const;
    [[nodiscard]] bool boolean(std::string_view name) const;
    [[nodiscard]] const std::string& text(std::string_view name) const;

    std::vector<Entry> entries_;
};

}  // namespace v2
}  // namespace yoke
