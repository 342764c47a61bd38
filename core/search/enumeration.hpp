// The valid configurations of a search space.
//
// Conditions link the parameters into groups. Each group's valid settings are found by a pruned walk and kept in eight
// bytes each. The space is their product, which may be far too large to list.
#pragma once

#include <yoke/search.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace yoke::detail {

// The limits in docs/search.md. They bound the memory and the time that any space can take.
inline constexpr std::size_t max_parameters = 256;
inline constexpr std::uint64_t max_settings = 10'000'000;  ///< Of one group. All together may have twice as many.
inline constexpr std::uint64_t max_condition_calls = 25'000'000;
inline constexpr std::uint64_t max_walk_steps = 250'000'000;

/// Counts without storing. Throws InvalidArgument past a limit.
std::size_t count_configurations(const SearchSpace& space);

/// Numbers the valid configurations from 0. In a space of up to `max_settings`, the last parameter varies fastest.
/// A parameter's "choice" is the position of its value in its list, and a configuration's "code" packs all its choices.
class Enumeration {
public:
    /// The space must outlive it. Throws InvalidArgument past a limit.
    explicit Enumeration(const SearchSpace& space);

    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] const std::vector<SearchSpace::Parameter>& parameters() const noexcept { return *parameters_; }

    [[nodiscard]] std::uint64_t code(std::size_t index) const noexcept;
    [[nodiscard]] std::size_t choice(std::uint64_t code, std::size_t parameter) const noexcept {
        return code / strides_[parameter] % parameters()[parameter].values.size();
    }

    [[nodiscard]] Config config(std::size_t index) const;

    /// Empty if it is not in the space.
    [[nodiscard]] std::optional<std::size_t> find(const Config& config) const;

    /// The index of the configuration that differs from `code` only in this choice. Empty if it breaks a condition.
    [[nodiscard]] std::optional<std::size_t> with_choice(std::uint64_t code, std::size_t parameter,
                                                         std::size_t new_choice) const;

private:
    /// Some parameters, and their valid settings.
    struct Factor {
        std::vector<std::size_t> parameters;
        std::vector<std::uint64_t> codes;  ///< Ascending. A code is the sum of each choice times its stride.
    };

    void join_factors();
    [[nodiscard]] std::optional<std::size_t> find_code(std::uint64_t code) const;

    const std::vector<SearchSpace::Parameter>* parameters_;
    std::vector<std::uint64_t> strides_;
    std::vector<Factor> factors_;
    std::size_t size_ = 1;
};

}  // namespace yoke::detail
