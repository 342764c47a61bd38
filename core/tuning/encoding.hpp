// The JSON that the store holds and exports. Whatever reads it throws InvalidArgument.
#pragma once

#include <yoke/config.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace yoke::detail {

/// What a winner belongs to.
struct ProblemKey {
    std::string name;
    std::int64_t version = 1;
    std::string arguments;  ///< An encoded Config.
    std::string digest;     ///< Of the source, and of the parameters' names and values.
    std::string device;
    std::string platform;
    std::string driver;

    bool operator==(const ProblemKey&) const = default;
};

struct Winner {
    ProblemKey key;
    std::string best;  ///< An encoded Config.
    double seconds = 0;
    double tuned_at = 0;  ///< Unix time.
};

/// Sorted by name, so that equal configurations give equal text.
std::string encode(const Config& config);
Config decode_config(std::string_view text);

std::string encode(const std::vector<double>& samples);
std::vector<double> decode_samples(std::string_view text);

std::string encode_export(const std::vector<Winner>& winners);
std::vector<Winner> decode_export(std::string_view text);

}  // namespace yoke::detail
