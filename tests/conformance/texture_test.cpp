#include "conformance/fixture.hpp"
#include "conformance/sources.hpp"

#include <cmath>

namespace {

using yoke::AddressMode;
using yoke::dtype;

struct Sampling : OnDevice {
    yoke::Program program = context.compile(test::textures_source);

    template <typename T>
    yoke::Texture holding(const std::vector<T>& texels, int components, const yoke::Shape& shape,
                          const yoke::TextureOptions& options) {
        yoke::Texture texture{context, {dtype<T>, components}, shape, options};
        yoke::Shape with_components = shape;
        if (components > 1) with_components.push_back(components);
        texture.set(queue, yoke::HostArray<const T>::borrow(texels.data(), with_components));
        return texture;
    }

    /// Four components for each point of four coordinates.
    template <typename T>
    std::vector<T> sample(const char* kernel, const yoke::Texture& texture, const std::vector<float>& points) {
        const auto out = poisoned<T>(points.size());
        queue.launch(program.kernel(kernel), {{points.size() / 4}, {1}}, texture, upload(points), out);
        return download(out);
    }
};

/// One component of a texture as both APIs define it, with x first.
struct Reference {
    std::vector<float> texels;
    std::array<int, 3> extent;
    std::size_t filtered_axes;
    yoke::TextureOptions options;

    [[nodiscard]] double texel(std::array<int, 3> index) const {
        for (std::size_t d = 0; d < filtered_axes; ++d) {
            const int n = extent[d];
            const int folded = (index[d] % (2 * n) + 2 * n) % (2 * n);
            if (options.address == AddressMode::zero && (index[d] < 0 || index[d] >= n)) return 0;
            if (options.address == AddressMode::wrap) index[d] = folded % n;
            if (options.address == AddressMode::mirror) index[d] = folded < n ? folded : 2 * n - 1 - folded;
            index[d] = std::clamp(index[d], 0, n - 1);
        }
        return texels[static_cast<std::size_t>((index[2] * extent[1] + index[1]) * extent[0] + index[0]) * 4 + 1];
    }

    [[nodiscard]] double at(const std::array<double, 3>& point) const {
        const bool linear = options.filter == yoke::Filter::linear;
        double sum = 0;
        for (unsigned corner = 0; corner < (linear ? 1U << filtered_axes : 1U); ++corner) {
            std::array index{0, 0, static_cast<int>(point[2])};
            double weight = 1;
            for (std::size_t d = 0; d < filtered_axes; ++d) {
                const double position = point[d] - (linear ? 0.5 : 0);
                const bool upper = (corner >> d & 1U) != 0;
                index[d] = static_cast<int>(std::floor(position)) + (upper ? 1 : 0);
                if (linear) weight *= upper ? position - std::floor(position) : 1 - position + std::floor(position);
            }
            sum += weight * texel(index);
        }
        return sum;
    }
};

}  // namespace

TEST_CASE_METHOD(Sampling, "textures sample as the reference does, in every geometry and mode", "[textures]") {
    const auto [kernel, shape, axes] = GENERATE(table<const char*, yoke::Shape, std::size_t>(
        {{"line", {7}, 1}, {"plane", {5, 7}, 2}, {"volume", {3, 5, 7}, 3}, {"layers", {3, 5, 7}, 2}}));
    const yoke::Filter filter = GENERATE(yoke::Filter::nearest, yoke::Filter::linear);
    const auto [address, normalized] = GENERATE(table<AddressMode, bool>({{AddressMode::clamp, false},
                                                                          {AddressMode::zero, false},
                                                                          {AddressMode::clamp, true},
                                                                          {AddressMode::wrap, true},
                                                                          {AddressMode::mirror, true}}));
    const yoke::TextureOptions options{axes != shape.rank(), filter, address, normalized};
    if (options.layered && normalized && info.platform == "Portable Computing Language") {
        CHECK_FAILS(Unsupported, "wrong layer", yoke::Texture{context, {dtype<float>, 4}, shape, options});
        return;
    }
    const std::array extent{7, shape.rank() > 1 ? 5 : 1, shape.rank() > 2 ? 3 : 1};
    const Reference reference{random.values<float>(extent[0] * extent[1] * extent[2] * 4), extent, axes, options};

    std::vector<float> points;
    std::vector<double> expected;
    for (int i = 0; i < 100; ++i) {
        std::array<double, 3> point{0, 0, static_cast<double>(random.between(0, extent[2] - 1))};
        // Odd eighths are far from the edge of a texel, and exact in the hardware's weights.
        for (std::size_t d = 0; d < axes; ++d) point[d] = (2 * random.between(-12, 4 * extent[d] + 12) + 1) / 8.0;
        expected.push_back(reference.at(point));
        for (std::size_t d = 0; d < 3; ++d)
            points.push_back(static_cast<float>(normalized && d < axes ? point[d] / extent[d] : point[d]));
        points.push_back(0);
    }
    const std::vector<float> actual = sample<float>(kernel, holding(reference.texels, 4, shape, options), points);
    int wrong = 0;
    for (std::size_t i = 0; i < expected.size(); ++i) wrong += std::abs(actual[4 * i + 1] - expected[i]) < 0.02 ? 0 : 1;
    CAPTURE(kernel, filter, address, normalized);
    CHECK(wrong == 0);
}

TEST_CASE_METHOD(Sampling, "integer, normalised and half texels read as their values",
                 "[textures][normalised-textures]") {
    const std::vector second{1.5F, 0.5F, 0.0F, 0.0F};
    CHECK(sample<int>("signed_plane", holding<std::int8_t>({0, 0, 0, 0, -128, -1, 2, 127}, 4, {1, 2}, {}), second) ==
          std::vector{-128, -1, 2, 127});
    CHECK(sample<int>("signed_plane", holding<int>({0, INT32_MIN + 1}, 1, {1, 2}, {}), second)[0] == INT32_MIN + 1);
    CHECK(sample<unsigned>("unsigned_plane", holding<std::uint16_t>({0, 65535}, 1, {1, 2}, {}), second)[0] == 65535);
    CHECK(std::abs(sample<float>("plane", holding<std::uint8_t>({0, 51}, 1, {1, 2}, {.normalized_values = true}),
                                 second)[0] -
                   0.2F) < 1e-6F);
    CHECK(sample<float>("plane", holding<std::int16_t>({0, -32767}, 1, {1, 2}, {.normalized_values = true}),
                        second)[0] == -1);

    const yoke::DType half = yoke::DType::parse("float16");
    const yoke::Texture halves{context, {half, 4}, {1, 1}};
    const std::array<std::uint16_t, 4> bits{0x3c00, 0xc000, 0x3800, 0};
    halves.set(queue, yoke::Array::borrow(bits.data(), half, {1, 1, 4}));
    CHECK(sample<float>("plane", halves, second) == std::vector{1.0F, -2.0F, 0.5F, 0.0F});
}

DEVICE_TEST("every format survives a round trip, or is Unsupported", "[textures]") {
    for (const char* type : {"i8", "u8", "i16", "u16", "i32", "u32", "f16", "f32"}) {
        for (const int components : {1, 2, 4}) {
            for (const yoke::Shape& shape : {yoke::Shape{33}, {5, 33}, {3, 5, 33}}) {
                const yoke::ChannelFormat format{yoke::DType::parse(type), components};
                CAPTURE(type, components, shape);
                try {
                    const yoke::Texture texture{
                        context, format, shape, {.layered = shape.rank() == 3 && random.one_in(2)}};
                    const yoke::Array texels = texture.get(queue);
                    random.fill(texels.buffer().host());
                    texture.set(queue, texels);
                    CHECK(std::ranges::equal(texture.get(queue).buffer().host(), texels.buffer().host()));
                } catch (const yoke::Unsupported& error) {
                    // OpenCL requires only four components of every type.
                    CHECK((info.backend == "opencl" && components != 4));
                    CHECK_CONTAINS(std::string{error.what()}, format.dtype.name());
                }
            }
        }
    }
}

DEVICE_TEST("a large texture is copied from and to views, without waiting", "[textures][large]") {
    const yoke::Shape shape{2051, 2100};
    const std::vector<float> values = random.values<float>(2051 * 2100);
    const auto src =
        yoke::DeviceArray<float>::copy_of(queue, yoke::HostArray<const float>::borrow(values.data(), shape));
    const yoke::HostArray<float> dest{context, shape};
    {
        const yoke::Texture texture{context, {dtype<float>}, shape};
        queue.copy(src.view(yoke::Slice{.step = -1}), texture);
        queue.copy(texture, dest.view(yoke::Slice{.step = -1}));
    }
    queue.finish();
    CHECK((dest.to_vector() == values));
}

TEST_CASE_METHOD(Sampling, "a texture that cannot be, or does not fit, is refused", "[textures]") {
    using yoke::Texture;
    CHECK_FAILS(InvalidArgument, "not float64", Texture{context, {dtype<double>}, {4}});
    CHECK_FAILS(InvalidArgument, "components, not 3", Texture{context, {dtype<float>, 3}, {4}});
    CHECK_FAILS(InvalidArgument, "1 to 3 axes", Texture{context, {dtype<float>}, {4, 4}, {.layered = true}});
    CHECK_FAILS(InvalidArgument, "must be from 1 to", Texture{context, {dtype<float>}, {4, 0}});
    CHECK_FAILS(InvalidArgument, "must be from 1 to",
                Texture{context, {dtype<float>}, {1, info.limits.texture_side[1] + 1}});
    CHECK_FAILS(InvalidArgument, "linear filtering",
                Texture{context, {dtype<int>}, {4}, {.filter = yoke::Filter::linear}});
    CHECK_FAILS(InvalidArgument, "need normalized_coordinates",
                Texture{context, {dtype<float>}, {4}, {.address = AddressMode::wrap}});
    CHECK_FAILS(InvalidArgument, "8 or 16 bits", Texture{context, {dtype<int>}, {4}, {.normalized_values = true}});

    const Texture line{context, {dtype<float>, 4}, {4}};
    const std::vector<float> origin(4);
    CHECK_FAILS(InvalidArgument, "float32 of shape (4, 4), but the array is float32 of shape (4,)",
                line.set(queue, upload(origin)));
    CHECK_FAILS(InvalidArgument, "must be a TEXTURE_2D(float), but is a TEXTURE_1D(float)",
                sample<float>("plane", line, origin));
    CHECK_FAILS(InvalidArgument, "must be a TEXTURE_2D(uint), but is a TEXTURE_2D(int)",
                sample<unsigned>("unsigned_plane", Texture{context, {dtype<int>, 4}, {1, 1}}, origin));
    CHECK_FAILS(InvalidArgument, "must be an array",
                queue.launch(program.kernel("line"), {{1}, {1}}, line, line, line));
}

TEST_CASE_METHOD(Sampling, "a native kernel takes a texture as its own type", "[textures]") {
    const char* cuda = "__global__ void f(cudaTextureObject_t t, float* out) { *out = tex1D<float4>(t, 1.5f).y; }";
    const char* opencl = "kernel void f(read_only image1d_t t, global float* out) { *out = read_imagef(t, 1).y; }";
    const bool is_cuda = info.backend == "cuda";
    const auto out = poisoned<float>(1);
    queue.launch(
        context.compile(is_cuda ? cuda : opencl, {.language = is_cuda ? yoke::Language::cuda : yoke::Language::opencl})
            .kernel("f"),
        {{1}, {1}}, holding<float>({0, 1, 2, 3, 4, 5, 6, 7}, 4, {2}, {}), out);
    CHECK(download(out)[0] == 5);
}
