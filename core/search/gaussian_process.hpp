// A regression model that knows how unsure it is, and learns which features matter.
#pragma once

#include "search/matrix.hpp"

#include <cstddef>
#include <span>
#include <vector>

namespace yoke::inline v1::detail {

/// Two points' correlation falls with a weighted sum of their distances along each feature.
/// Points are the columns of a matrix that has a row for each feature.
class GaussianProcess {
public:
    struct Prediction {
        float mean;
        float deviation;
    };

    explicit GaussianProcess(std::size_t feature_count);

    /// `targets` belong to the first points, and must not all be equal. Any further points are taken to turn out as
    /// predicted: they move no mean, but leave less doubt around them.
    void fit(Matrix points, std::span<const float> targets);

    /// Moves the weights and the noise one step towards those that best explain the last fit, for the next fit.
    void adapt();

    [[nodiscard]] std::vector<Prediction> predict(const Matrix& points) const;

private:
    /// A positive number with a log-normal prior.
    class Setting {
    public:
        explicit Setting(float typical);
        [[nodiscard]] float value() const noexcept { return value_; }

        /// `slope` is that of the log likelihood against the logarithm of the value.
        void climb(float slope);

    private:
        float typical_;
        float value_;
        float step_;
        bool was_rising_ = false;
    };

    /// A row for each fitted point and a column for each of `points`.
    [[nodiscard]] Matrix correlations_with(const Matrix& points) const;

    std::vector<Setting> weights_;
    Setting noise_;

    Matrix points_;
    Matrix correlations_;
    Cholesky factor_;
    std::vector<float> residuals_;  ///< The targets less the mean.
    std::vector<float> whitened_residuals_;
    float mean_ = 0;
    float variance_ = 1;
};

}  // namespace yoke::inline v1::detail
