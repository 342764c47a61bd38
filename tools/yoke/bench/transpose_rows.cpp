// The rows for the built-in transpose, with its default configurations.
#include "bench/rows.hpp"
#include "data.hpp"

#include <fmt/core.h>

namespace yoke::tool {
namespace {

[[gnu::noinline]] void plain_transpose(const float* src, float* dest, std::size_t rows, std::size_t cols) {
    for (std::size_t row = 0; row != rows; ++row) {
        for (std::size_t col = 0; col != cols; ++col) dest[col * rows + row] = src[row * cols + col];
    }
}

class TransposeCase {
public:
    TransposeCase(Bench& bench, const char* type, int rows, int cols, bool in_place = false)
        : bench_{bench},
          rows_{bench.scaled_side(rows)},
          cols_{bench.scaled_side(cols)},
          src_{bench.context(), DType::parse(type), {rows_, cols_}},
          dest_{in_place ? src_ : Array{bench.context(), src_.dtype(), {cols_, rows_}}} {
        const Array input = random_array(src_.dtype(), src_.shape());
        poison(bench.queue(), dest_);
        src_.set(bench.queue(), input);
        work().enqueue();
        require_right(is_transpose(input, dest_.get(bench.queue())), "the transpose of " + name());
    }

    [[nodiscard]] Measurement beside_copy(std::optional<double> target = {}) const {
        Measurement result = bench_.compare_with_copy(name(), 2 * src_.bytes(), work());
        result.target = target;
        return result;
    }

    /// Adds nothing where there is no cuBLAS.
    void add_beside_geam(Measurements& results, std::optional<double> target = {}) const {
        const BareMemory src = bench_.random_memory(src_.bytes());
        const BareMemory dest = bench_.bare().allocate(src_.bytes());
        const auto geam = [&] { return bench_.bare().transpose(src_.dtype(), src, dest, rows_, cols_); };
        if (!geam()) return;
        results.push_back(bench_.compare_rates(name(), 2 * src_.bytes(), work(), "cuBLAS geam", bench_.on_bare(geam)));
        results.back().target = target;
    }

    /// Adds nothing on a GPU.
    void add_beside_plain_loop(Measurements& results) const {
        if (bench_.device().kind != DeviceKind::cpu) return;
        const HostArray<float> src{src_.get(bench_.queue())};
        const HostArray<float> dest{dest_.shape()};
        bench_.add_beside_plain_loop(results, 2 * src.bytes(), work(), [&] {
            plain_transpose(src.data(), dest.data(), static_cast<std::size_t>(rows_), static_cast<std::size_t>(cols_));
        });
    }

private:
    [[nodiscard]] std::string name() const {
        return fmt::format("{} {} x {}{}", src_.dtype().name(), rows_, cols_,
                           src_.buffer() == dest_.buffer() ? ", in place" : "");
    }
    [[nodiscard]] Work work() const {
        return bench_.on_yoke([this] { transpose(bench_.queue(), src_, dest_); });
    }

    Bench& bench_;
    int rows_;
    int cols_;
    Array src_;
    Array dest_;
};

}  // namespace

Measurements rows::transpose_f32(Bench& bench) {
    const TransposeCase matrix{bench, "f32", 16384, 16384};
    Measurements results{matrix.beside_copy(bench.target(0.95))};
    matrix.add_beside_geam(results, bench.target(0.98));
    matrix.add_beside_plain_loop(results);
    return results;
}

Measurements rows::transpose_u8(Bench& bench) {
    return {TransposeCase{bench, "u8", 16384, 16384}.beside_copy(bench.target(0.85))};
}

Measurements rows::transpose_c64(Bench& bench) {
    const TransposeCase matrix{bench, "c64", 10007, 9001};
    Measurements results{matrix.beside_copy(bench.target(0.92))};
    matrix.add_beside_geam(results);
    return results;
}

Measurements rows::transpose_shapes(Bench& bench) {
    const auto measure = [&](const char* type, int rows, int cols) {
        return TransposeCase{bench, type, rows, cols}.beside_copy();
    };
    return {measure("u8", 16383, 16385),
            measure("i16", 12000, 12000),
            measure("i16", 11999, 12001),
            measure("f32", 8191, 8193),
            measure("f64", 8192, 8192),
            measure("c128", 5003, 4999),
            measure("f32", 1 << 24, 3),
            measure("f32", 3, 1 << 24),
            measure("f32", 1 << 21, 40),
            measure("u8", 1 << 25, 4),
            TransposeCase{bench, "f32", 8192, 8192, true}.beside_copy()};
}

}  // namespace yoke::tool
