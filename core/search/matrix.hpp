// The little linear algebra that the search's model needs.
#pragma once

#include <yoke/api.hpp>

#include <cstddef>
#include <span>
#include <vector>

namespace yoke::detail {

/// Row-major, and zero at first. Single precision is enough for a model of noisy timings, and twice as fast.
class Matrix {
public:
    Matrix() = default;
    Matrix(std::size_t rows, std::size_t columns) : rows_{rows}, columns_{columns}, values_(rows * columns) {}

    [[nodiscard]] std::size_t rows() const noexcept { return rows_; }
    [[nodiscard]] std::size_t columns() const noexcept { return columns_; }

    std::span<float> operator[](std::size_t row) noexcept { return {values_.data() + row * columns_, columns_}; }
    std::span<const float> operator[](std::size_t row) const noexcept {
        return {values_.data() + row * columns_, columns_};
    }

private:
    std::size_t rows_ = 0;
    std::size_t columns_ = 0;
    std::vector<float> values_;
};

/// Adds `factor` times the start of `source` to `dest`.
inline void add_scaled(std::span<float> dest, float factor, std::span<const float> source) noexcept {
    for (std::size_t i = 0; i < dest.size(); ++i) dest[i] += factor * source[i];
}

/// A positive definite matrix A, factored as L times L transposed.
class Cholesky {
public:
    Cholesky() = default;
    explicit Cholesky(Matrix symmetric);

    /// Replaces `columns` by the inverse of L times it. With fewer rows than A, it uses A's leading block.
    void whiten(Matrix& columns) const;

    /// The inverse of A's leading block of this size. Only the lower triangle is filled.
    [[nodiscard]] Matrix inverse(std::size_t size) const;

private:
    Matrix upper_;  ///< L transposed, so that every inner loop runs along a row and vectorizes.
};

}  // namespace yoke::detail
