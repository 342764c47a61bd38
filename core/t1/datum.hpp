// The values of expressions, and Python's operators on them.
#pragma once

#include <yoke/config.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace yoke::t1 {

/// An integer, a real, a boolean, a string, or a list of those. It is cheap to copy.
/// The accessors throw InvalidArgument for a value of another kind.
class Datum {
public:
    using List = std::vector<Datum>;

    Datum() noexcept = default;
    explicit Datum(std::int64_t value) noexcept : integer_{value} {}
    explicit Datum(double value) noexcept : kind_{Kind::real}, real_{value} {}
    explicit Datum(bool value) noexcept : kind_{Kind::boolean}, integer_{value ? 1 : 0} {}
    explicit Datum(std::string value);
    explicit Datum(const Value& value);

    /// Throws InvalidArgument for a list that is too long or holds a list.
    explicit Datum(List items);

    /// As in Python, a boolean is an integer.
    [[nodiscard]] bool is_integer() const noexcept { return kind_ == Kind::integer || kind_ == Kind::boolean; }
    [[nodiscard]] bool is_text() const noexcept { return kind_ == Kind::text; }
    [[nodiscard]] bool is_list() const noexcept { return kind_ == Kind::list; }

    [[nodiscard]] std::int64_t integer() const;
    [[nodiscard]] std::int64_t whole() const;      ///< Also takes a real with no fraction.
    [[nodiscard]] std::int64_t truncated() const;  ///< Python's `int`.
    [[nodiscard]] double real() const;             ///< Also takes an integer.
    [[nodiscard]] const std::string& text() const;
    [[nodiscard]] const List& list() const;
    [[nodiscard]] bool truth() const;

    /// As Python prints it, but for a long list, which is cut short.
    [[nodiscard]] std::string to_string() const;

private:
    enum class Kind : std::uint8_t { integer, real, boolean, text, list };

    Kind kind_ = Kind::integer;
    std::int64_t integer_ = 0;
    double real_ = 0;
    std::shared_ptr<const void> held_;  ///< The string or the list.
};

enum class Operator : std::uint8_t {
    add,
    subtract,
    multiply,
    divide,
    floor_divide,
    modulo,
    power,
    index,
    equal,
    not_equal,
    less,
    less_equal,
    greater,
    greater_equal,
    in,
    not_in
};

/// Throws InvalidArgument where Python would raise an error, and for an integer past 64 bits.
Datum apply(Operator operation, const Datum& left, const Datum& right);

/// Throws InvalidArgument past the limit.
void check_list_length(std::uint64_t length);

}  // namespace yoke::t1
