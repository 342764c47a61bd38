// The limits in docs/problem-files.md. They bound the memory and the time that reading any file can take.
#pragma once

#include <cstddef>
#include <cstdint>

namespace yoke::t1 {

inline constexpr std::size_t max_problem_bytes = std::size_t{1} << 20U;
inline constexpr std::size_t max_kernel_bytes = std::size_t{16} << 20U;
inline constexpr std::size_t max_json_nesting = 64;

inline constexpr std::size_t max_expression_length = 16'384;
inline constexpr std::size_t max_expression_nesting = 64;
inline constexpr std::size_t max_list_length = 100'000;

inline constexpr std::uint64_t max_steps = 1'000'000;  ///< For one evaluation, all the Values, or the rest of the file.
inline constexpr std::uint64_t max_condition_steps = 500'000'000;  ///< For all the calls of all the conditions.
inline constexpr std::uint64_t max_steps_per_element = 250;        ///< The mean for a Generator.

}  // namespace yoke::t1
