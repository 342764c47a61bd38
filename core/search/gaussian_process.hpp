// A regression model that knows how unsure it is, and learns which features matter.
#pragma once

#include "search/matrix.hpp"

#include <vector>

namespace yoke::detail {

/// Two points' correlation falls with a weighted sum of their squared distances along each feature.
/// Points are the columns of a matrix that has a row for each feature.
class GaussianProcess {
public:
    struct Prediction {
        float mean;
        float deviation;
    };

    /// `spreads` holds the mean squared distance between two points along each feature.
    explicit GaussianProcess(const std::vector<float>& spreads);

    /// `targets` belong to the first points, and must not all be equal. Any further points are taken to turn out as
    /// predicted: they move no mean, but leave less doubt around them.
    void fit(Matrix points, std::vector<float> targets);

    /// Moves the weights and the noise one step towards those that best explain the last fit, and fits again.
    void adapt();

    [[nodiscard]] std::vector<Prediction> predict(const Matrix& points) const;

private:
    /// A positive number whose logarithm has a normal prior of deviation 1.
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

    void solve();

    /// A row for each fitted point and a column for each of `points`.
    [[nodiscard]] Matrix correlations_with(const Matrix& points) const;

    std::vector<Setting> weights_;
    Setting noise_;

    Matrix points_;
    std::vector<float> targets_;
    Matrix correlations_;
    Cholesky factor_;
    std::vector<float> whitened_residuals_;  ///< The targets less the mean, with their correlations removed.
    float mean_ = 0;
    float variance_ = 1;
};

}  // namespace yoke::detail
