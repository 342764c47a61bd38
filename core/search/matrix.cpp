#include "search/matrix.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace yoke::detail {
namespace {

/// Keeps rounding from making a pivot negative.
constexpr float least_pivot = 1e-6F;

void divide(std::span<float> values, float divisor) {
    for (float& value : values) value /= divisor;
}

/// Subtracts from `dest` each row of `rows` above `row`, weighted by that column of `weights`.
void eliminate(std::span<float> dest, const Matrix& rows, std::size_t row, const Matrix& weights) {
    const std::size_t skipped = rows.columns() - dest.size();
    std::size_t k = 0;
    // Four rows a pass, because loading and storing `dest` is what limits the speed.
    for (; k + 4 <= row; k += 4) {
        const float *a = &rows[k][skipped], *b = &rows[k + 1][skipped];
        const float *c = &rows[k + 2][skipped], *d = &rows[k + 3][skipped];
        const float wa = weights[k][row], wb = weights[k + 1][row], wc = weights[k + 2][row], wd = weights[k + 3][row];
        for (std::size_t i = 0; i < dest.size(); ++i) dest[i] -= (wa * a[i] + wb * b[i]) + (wc * c[i] + wd * d[i]);
    }
    for (; k < row; ++k) add_scaled(dest, -weights[k][row], rows[k].subspan(skipped));
}

}  // namespace

Cholesky::Cholesky(Matrix symmetric) : upper_{std::move(symmetric)} {
    for (std::size_t row = 0; row < upper_.rows(); ++row) {
        const std::span<float> rest = upper_[row].subspan(row);
        eliminate(rest, upper_, row, upper_);
        rest[0] = std::max(rest[0], least_pivot);
        divide(rest, std::sqrt(rest[0]));
    }
}

void Cholesky::whiten(Matrix& columns) const {
    if (columns.columns() == 0) return;
    for (std::size_t row = 0; row < columns.rows(); ++row) {
        eliminate(columns[row], columns, row, upper_);
        divide(columns[row], upper_[row][row]);
    }
}

Matrix Cholesky::inverse(std::size_t size) const {
    Matrix root{size, size};
    for (std::size_t row = 0; row < size; ++row) root[row][row] = 1;
    whiten(root);
    Matrix result{size, size};
    for (std::size_t row = 0; row < size; ++row) {
        for (std::size_t k = row; k < size; ++k) add_scaled(result[row].first(row + 1), root[k][row], root[k]);
    }
    return result;
}

}  // namespace yoke::detail
