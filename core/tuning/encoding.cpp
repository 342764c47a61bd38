#include "tuning/encoding.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

namespace yoke::detail {
namespace {

using Json = nlohmann::json;

constexpr const char* export_format = "yoke-tuning";
constexpr int export_version = 1;
constexpr std::size_t max_line_bytes = std::size_t{1} << 20U;
constexpr int max_depth = 4;

// The parser's time, and a Config's, grow as the square of this.
constexpr std::size_t max_line_values = 2048;

std::string dump(const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json parse(std::string_view text, std::size_t max_values = SIZE_MAX) {
    using Event = Json::parse_event_t;
    std::size_t values = 0;
    Json value = Json::parse(
        text,
        [&](int depth, Event event, Json& /*value*/) {
            const bool starts_value =
                event == Event::value || event == Event::object_start || event == Event::array_start;
            if (starts_value && ++values > max_values) fail("it has more than {} values", max_values);
            if (depth > max_depth) fail("it nests more than {} deep", max_depth);
            return true;
        },
        false);
    if (value.is_discarded()) fail("it is not JSON");
    return value;
}

template <typename Integer>
Integer to_integer(const Json& value, std::string_view name) {
    const bool fits = value.is_number_unsigned() ? std::in_range<Integer>(value.get<std::uint64_t>())
                                                 : std::in_range<Integer>(value.get<std::int64_t>());
    if (!fits) fail("'{}' is {}, which does not fit in {} bits with a sign", name, dump(value), 8 * sizeof(Integer));
    return value.get<Integer>();
}

Config to_config(const Json& object) {
    if (!object.is_object()) fail("a configuration is not an object");
    Config config;
    for (const auto& [name, value] : object.items()) {
        if (value.is_boolean()) {
            config.set(name, value.get<bool>());
        } else if (value.is_number_integer()) {
            config.set(name, to_integer<std::int64_t>(value, name));
        } else if (value.is_number()) {
            config.set(name, value.get<double>());
        } else if (value.is_string()) {
            config.set(name, value.get<std::string>());
        } else {
            fail("the value of {} is not a number, a boolean or a string", name);
        }
    }
    return config;
}

Winner to_winner(const Json& line) {
    const auto field = [&](const char* name, bool (Json::*is_right)() const noexcept) -> const Json& {
        if (!line.contains(name) || !(line[name].*is_right)()) fail("'{}' is missing or of the wrong type", name);
        return line[name];
    };
    const auto text = [&](const char* name) { return field(name, &Json::is_string).get<std::string>(); };
    const auto number = [&](const char* name) { return field(name, &Json::is_number).get<double>(); };
    const auto config = [&](const char* name) { return encode(to_config(field(name, &Json::is_object))); };
    return {{text("name"), to_integer<int>(field("version", &Json::is_number_integer), "version"), config("key"),
             text("digest"), text("device"), text("platform"), text("driver")},
            config("best"),
            number("seconds"),
            number("tuned_at")};
}

void check_header(const Json& line) {
    if (!line.is_object() || line.value("format", Json()) != export_format)
        fail("it is not the start of a tuning export");
    if (line.value("version", Json()) != export_version) {
        fail("the export has version {}, and this library knows {}", dump(line.value("version", Json())),
             export_version);
    }
}

}  // namespace

std::string encode(const Config& config) {
    Json object = Json::object();
    for (const Config::Entry& entry : config) {
        std::visit([&](const auto& value) { object[entry.first] = value; }, entry.second.variant());
    }
    return dump(object);
}

Config decode_config(std::string_view text) {
    return to_config(parse(text));
}

std::string encode(const std::vector<double>& samples) {
    return dump(samples);
}

std::vector<double> decode_samples(std::string_view text) {
    const Json list = parse(text);
    if (!list.is_array() || !std::ranges::all_of(list, &Json::is_number)) fail("the samples are not a list of numbers");
    return list.get<std::vector<double>>();
}

std::string encode_export(const std::vector<Winner>& winners) {
    std::string text = dump({{"format", export_format}, {"version", export_version}}) + '\n';
    for (const auto& [key, best, seconds, tuned_at] : winners) {
        text += dump({{"name", key.name},
                      {"version", key.version},
                      {"key", parse(key.arguments)},
                      {"digest", key.digest},
                      {"device", key.device},
                      {"platform", key.platform},
                      {"driver", key.driver},
                      {"best", parse(best)},
                      {"seconds", seconds},
                      {"tuned_at", tuned_at}}) +
                '\n';
    }
    return text;
}

std::vector<Winner> decode_export(std::string_view text) {
    std::vector<Winner> winners;
    bool started = false;
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        if (trim(line).empty()) continue;
        try {
            if (line.size() > max_line_bytes) fail("it is longer than {} bytes", max_line_bytes);
            const Json value = parse(line, max_line_values);
            if (!started || value.contains("format")) {
                check_header(value);
                started = true;
            } else {
                winners.push_back(to_winner(value));
            }
        } catch (const InvalidArgument& error) {
            fail("cannot import line {}: {}", number, error.what());
        }
    }
    if (!started) fail("cannot import an empty text");
    return winners;
}

}  // namespace yoke::detail
