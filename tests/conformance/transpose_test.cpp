#include "conformance/fixture.hpp"
#include "support/spaces.hpp"

#include <cstring>

namespace {

struct Transposing : OnDevice {
    /// Runs `transpose(src, dest)` on matrices with `margin` other elements all round, and compares every byte.
    template <typename Transpose>
    bool is_right(const char* type, std::int64_t rows, std::int64_t cols, std::int64_t margin,
                  const Transpose& transpose) {
        const yoke::DType dtype = yoke::DType::parse(type);
        const yoke::Array input{dtype, {rows + 2 * margin, cols + 2 * margin}};
        const yoke::Array expected{dtype, {cols + 2 * margin, rows + 2 * margin}};
        const yoke::Array src{context, dtype, input.shape()};
        const yoke::Array dest{context, dtype, expected.shape()};
        random.fill(input.buffer().host());
        random.fill(expected.buffer().host());
        src.set(queue, input);
        dest.set(queue, expected);
        const auto inner = [&](std::int64_t size) { return yoke::Slice{margin, margin + size}; };
        transpose(src.view(inner(rows), inner(cols)), dest.view(inner(cols), inner(rows)));

        const auto element = [&](const yoke::Array& array, std::int64_t row, std::int64_t col) {
            return &array.buffer().host()[static_cast<std::size_t>((row + margin) * array.shape()[1] + col + margin) *
                                          dtype.size];
        };
        for (std::int64_t row = 0; row < rows; ++row) {
            for (std::int64_t col = 0; col < cols; ++col)
                std::memcpy(element(expected, col, row), element(input, row, col), dtype.size);
        }
        return std::ranges::equal(dest.get(queue).buffer().host(), expected.buffer().host());
    }

    [[nodiscard]] yoke::TuningProblem problem_for(const yoke::Array& src, const yoke::Array& dest) const {
        yoke::Transpose operation{queue, src.dtype(), src.shape()};
        operation.bind("src", src);
        operation.bind("dest", dest);
        return operation.tuning_problem();
    }

    template <typename Transpose>
    bool is_right_in_place(const char* type, std::int64_t side, std::int64_t margin, const Transpose& transpose) {
        return is_right(type, side, side, margin, [&](const auto& src, const auto& dest) {
            queue.copy(src, dest);
            transpose(dest, dest);
        });
    }

    bool default_is_right_in_place(const char* type, std::int64_t side, std::int64_t margin = 0) {
        return is_right_in_place(type, side, margin,
                                 [&](const auto& src, const auto& dest) { yoke::transpose(queue, src, dest); });
    }

    bool default_is_right(const char* type, std::int64_t rows, std::int64_t cols, std::int64_t margin = 0) {
        return is_right(type, rows, cols, margin,
                        [&](const auto& src, const auto& dest) { yoke::transpose(queue, src, dest); });
    }
};

}  // namespace

TEST_CASE_METHOD(Transposing, "transpose is right for every element size and awkward shape") {
    const std::vector<std::pair<int, int>> shapes{{0, 5},   {1, 1},     {1, 70},    {70, 1},   {2, 3},
                                                  {63, 65}, {256, 384}, {257, 383}, {5003, 3}, {5, 4099}};
    for (const char* type : {"u8", "i16", "f32", "c64", "c128", "opaque12"}) {
        for (const auto& [rows, cols] : shapes) {
            for (const int margin : {0, 1, 16}) {
                CAPTURE(type, rows, cols, margin);
                CHECK(default_is_right(type, rows, cols, margin));
            }
        }
    }
}

TEST_CASE_METHOD(Transposing, "transpose is right in its other configurations") {
    for (const auto& [type, margin] : {std::pair{"u8", 0}, {"u8", 1}, {"i16", 3}, {"f32", 0}, {"c64", 1}}) {
        CAPTURE(type, margin);
        std::vector<yoke::Config> sample;
        CHECK(is_right(type, 1104, 1168, margin, [&](const auto& src, const auto& dest) {
            sample = test::configurations(problem_for(src, dest).space);
            yoke::transpose(queue, src, dest);
        }));
        // On a CPU, those with work-groups are the GPU's kernel.
        std::ranges::stable_partition(sample, [](const yoke::Config& config) { return config.get<int>("GROUP") > 1; });
        for (std::size_t i = 0; i < 3; ++i) {
            const yoke::Config& config = sample[i == 2 ? sample.size() - 1 : i * sample.size() / 7];
            CAPTURE(config.to_string());
            CHECK(is_right(type, 1104, 1168, margin,
                           [&](const auto& src, const auto& dest) { problem_for(src, dest).prepare(config)(queue); }));
        }
    }
}

TEST_CASE_METHOD(Transposing, "transpose handles more tiles down than a grid has room for in y", "[large]") {
    CHECK(default_is_right("u8", 65536 * 128 + 3, 2));
}

TEST_CASE_METHOD(Transposing, "transpose works in place") {
    for (const char* type : {"u8", "f32", "c128", "opaque12"}) {
        for (const int side : {1, 2, 127, 256, 388}) {
            CAPTURE(type, side);
            CHECK(default_is_right_in_place(type, side, side % 2));
        }
    }
    const yoke::Array square{context, yoke::dtype<float>, {193, 193}};
    for (const yoke::Config& config : test::configurations(problem_for(square, square).space)) {
        CAPTURE(config.to_string());
        CHECK(is_right_in_place(
            "f32", 193, 0, [&](const auto& src, const auto& dest) { problem_for(src, dest).prepare(config)(queue); }));
    }
}

TEST_CASE_METHOD(Transposing, "transpose refuses what does not fit") {
    const yoke::DeviceArray<int> square{context, {2, 2}};
    const yoke::DeviceArray<int> wide{context, {2, 3}};
    CHECK_FAILS(InvalidArgument, "dest must be int32 of shape (3, 2), but is int32 of shape (2, 2)",
                yoke::transpose(queue, wide, square));
    CHECK_FAILS(InvalidArgument, "src must have 2 axes", yoke::transpose(queue, wide.view(0), square));
    CHECK_FAILS(InvalidArgument, "dest must be in the device's memory",
                yoke::transpose(queue, square, yoke::HostArray<int>{{2, 2}}));
}

TEST_CASE_METHOD(Transposing, "transpose stays within small matrices that have whole and partial tiles",
                 "[simulated]") {
    CHECK(default_is_right("u8", 499, 141));
    CHECK(default_is_right("i16", 259, 71));
    CHECK(default_is_right("f32", 131, 67));
    CHECK(default_is_right_in_place("f32", 67));
}
