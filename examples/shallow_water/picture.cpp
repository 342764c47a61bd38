#include "picture.hpp"

#include <png.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace water {
namespace {

constexpr std::int64_t longer_side = 768;
constexpr std::int64_t least_side = 16;

/// From foam, through turquoise, to navy.
std::vector<png_byte> palette() {
    constexpr std::array<std::array<double, 3>, 3> stops{{{240, 250, 245}, {50, 165, 195}, {8, 25, 85}}};
    std::vector<png_byte> colours;
    for (std::size_t level = 0; level < 256; ++level) {
        const std::size_t stop = level / 128;
        const double part = static_cast<double>(level % 128) / 128;
        for (std::size_t channel = 0; channel < 3; ++channel) {
            const double colour = std::lerp(stops[stop][channel], stops[stop + 1][channel], part);
            colours.push_back(static_cast<png_byte>(std::lround(colour)));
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

    std::vector<png_byte> pixels;
    for (std::int64_t y = 0; y < height; ++y) {
        for (std::int64_t x = 0; x < width; ++x) {
            const float value = field(y * rows / height, x * columns / width);
            const float level = greatest > least ? (value - least) / (greatest - least) * 255 : 128;
            pixels.push_back(static_cast<png_byte>(std::lround(level)));
        }
    }

    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = static_cast<png_uint_32>(width);
    image.height = static_cast<png_uint_32>(height);
    image.format = PNG_FORMAT_RGB_COLORMAP;
    image.colormap_entries = 256;
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::string file(size, '\0');
    if (png_image_write_to_memory(&image, file.data(), &size, 0, pixels.data(), 0, palette().data()) == 0) {
        throw std::runtime_error{std::string{"cannot draw the picture: "} + image.message};
    }
    file.resize(size);
    return file;
}

}  // namespace water
