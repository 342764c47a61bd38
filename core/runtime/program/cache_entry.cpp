#include "runtime/program/cache_entry.hpp"

#include "base/hash.hpp"

#include <yoke/error.hpp>

#include <cstdint>
#include <cstring>
#include <type_traits>
#include <vector>

namespace yoke::detail {
namespace {

// Part of every key, so that entries in another format are never opened.
constexpr std::string_view format = "yoke compile cache 3";

template <typename T>
concept PlainValue = std::is_arithmetic_v<T> || std::is_enum_v<T>;

/// Lists a record's fields once, for both writing and reading.
template <typename Archive, typename Record>
void fields(Archive& archive, Record& record) {
    using Plain = std::remove_const_t<Record>;
    if constexpr (std::is_same_v<Plain, backend::Binary>) {
        archive(record.image, record.kernels, record.log, record.load_flags);
    } else if constexpr (std::is_same_v<Plain, backend::Signature>) {
        archive(record.name, record.symbol, record.parameters, record.trailing_local, record.required_group_size);
    } else {
        static_assert(std::is_same_v<Plain, backend::Parameter>);
        archive(record.kind, record.type, record.size, record.name, record.or_texture, record.with_sampler,
                record.read_only);
    }
}

/// Strings and lists carry their length, so that no two values give the same bytes.
class Writer {
public:
    template <typename... Values>
    void operator()(const Values&... values) {
        (write(values), ...);
    }

    [[nodiscard]] const std::string& bytes() const { return bytes_; }

private:
    template <typename T>
    void write(const T& value) {
        if constexpr (PlainValue<T>) {
            bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
        } else if constexpr (std::is_convertible_v<T, std::string_view>) {
            write(value.size());
            bytes_ += value;
        } else if constexpr (requires { value.size(); }) {
            write(value.size());
            for (const auto& element : value) write(element);
        } else {
            fields(*this, value);
        }
    }

    std::string bytes_;
};

class Reader {
public:
    explicit Reader(std::string_view bytes) : rest_{bytes} {}

    template <typename... Values>
    void operator()(Values&... values) {
        (read(values), ...);
    }

private:
    std::string_view take(std::size_t count) {
        if (count > rest_.size()) throw Error{"a cache entry ends early"};
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(count);
        return taken;
    }

    template <typename T>
    void read(T& value) {
        if constexpr (PlainValue<T>) {
            std::memcpy(&value, take(sizeof value).data(), sizeof value);
        } else if constexpr (requires { value.size(); }) {
            std::size_t count = 0;
            read(count);
            if constexpr (std::is_same_v<T, std::string>) {
                value = take(count);
            } else {
                while (value.size() < count) read(value.emplace_back());
            }
        } else {
            fields(*this, value);
        }
    }

    std::string_view rest_;
};

}  // namespace

std::string cache_key(const backend::Source& source, std::string_view headers, const DeviceInfo& device,
                      std::string_view compiler) {
    Writer writer;
    writer(format, device.backend, device.platform, device.name, device.driver_version, compiler);
    writer(source.language, source.name, source.defines, source.text, source.flags, source.instantiate,
           source.sub_groups, source.early_form_of, headers);
    return hash(writer.bytes());
}

std::string encode_entry(std::string_view key, const backend::Binary& binary) {
    Writer writer;
    writer(binary);
    return std::string{key} + hash(writer.bytes()) + writer.bytes();
}

std::optional<backend::Binary> decode_entry(std::string_view key, std::string_view bytes) {
    // The key and the checksum are hashes of the same length.
    if (bytes.size() < 2 * key.size() || !bytes.starts_with(key)) return std::nullopt;
    const std::string_view payload = bytes.substr(2 * key.size());
    if (bytes.substr(key.size(), key.size()) != hash(payload)) return std::nullopt;
    backend::Binary binary;
    Reader{payload}(binary);
    return binary;
}

}  // namespace yoke::detail
