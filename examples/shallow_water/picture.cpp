#include "picture.hpp"

#include <algorithm>
#include <cmath>
#include <string_view>

namespace water {
namespace {

constexpr std::int64_t longer_side = 768;
constexpr std::int64_t least_side = 16;

char low_byte(std::integral auto value) {
    return static_cast<char>(value & 0xff);
}

std::string big_endian(std::integral auto value) {
    return {low_byte(value >> 24), low_byte(value >> 16), low_byte(value >> 8), low_byte(value)};
}

std::string chunk(const std::string& type, const std::string& data) {
    const std::string body = type + data;
    std::uint32_t crc = 0xffffffff;
    for (const char byte : body) {
        crc ^= static_cast<unsigned char>(byte);
        for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1U) ^ ((crc & 1U) != 0 ? 0xedb88320 : 0);
    }
    return big_endian(data.size()) + body + big_endian(~crc);
}

/// A zlib stream that stores its data as it is, which needs no library.
std::string uncompressed_zlib(std::string_view data) {
    constexpr std::size_t max_block = 0xffff;
    std::string stream = "\x78\x01";
    for (std::size_t at = 0; at < data.size(); at += max_block) {
        const std::string_view block = data.substr(at, max_block);
        const std::size_t size = block.size();
        const bool is_last = at + size == data.size();
        stream += {is_last, low_byte(size), low_byte(size >> 8U), low_byte(~size), low_byte(~size >> 8U)};
        stream += block;
    }
    constexpr std::uint32_t adler_modulus = 65521;
    std::uint32_t sum = 1;
    std::uint32_t sum_of_sums = 0;
    for (const char byte : data) {
        sum = (sum + static_cast<unsigned char>(byte)) % adler_modulus;
        sum_of_sums = (sum_of_sums + sum) % adler_modulus;
    }
    return stream + big_endian(sum_of_sums << 16U | sum);
}

/// From foam, through turquoise, to navy.
std::string palette() {
    constexpr std::array<std::array<double, 3>, 3> stops{{{240, 250, 245}, {50, 165, 195}, {8, 25, 85}}};
    std::string colours;
    for (std::size_t level = 0; level < 256; ++level) {
        const std::size_t stop = level / 128;
        const double part = static_cast<double>(level % 128) / 128;
        for (std::size_t channel = 0; channel < 3; ++channel) {
            colours += low_byte(std::lround(std::lerp(stops[stop][channel], stops[stop + 1][channel], part)));
        }
    }
    return colours;
}

}  // namespace

std::string draw_png(const yoke::HostArray<float>& field) {
    const std::int64_t rows = field.shape()[0];
    const std::int64_t columns = field.shape()[1];
    const std::int64_t height = std::max(least_side, longer_side * rows / std::max(rows, columns));
    const std::int64_t width = std::max(least_side, longer_side * columns / std::max(rows, columns));
    const auto [least, greatest] = std::ranges::minmax(std::span{field.data(), field.data() + field.size()});

    std::string pixels;
    for (std::int64_t y = 0; y < height; ++y) {
        pixels += '\0';  // The row is not filtered.
        for (std::int64_t x = 0; x < width; ++x) {
            const float value = field(y * rows / height, x * columns / width);
            pixels += low_byte(greatest > least ? std::lround((value - least) / (greatest - least) * 255) : 128);
        }
    }
    const std::string eight_bit_palette{8, 3, 0, 0, 0};
    return "\x89PNG\r\n\x1a\n" + chunk("IHDR", big_endian(width) + big_endian(height) + eight_bit_palette) +
           chunk("PLTE", palette()) + chunk("IDAT", uncompressed_zlib(pixels)) + chunk("IEND", "");
}

}  // namespace water
