#include "search/gaussian_process.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace yoke::detail {
namespace {

/// Between two random points, before any data. At 1, they are neither alike nor unrelated.
constexpr float typical_distance = 1;
/// As a share of the targets' variance.
constexpr float typical_noise = 0.03F;
/// In a setting's logarithm.
constexpr float least_step = 0.05F;
constexpr float greatest_step = 0.5F;
/// Keeps the correlations safely positive definite in single precision.
constexpr float jitter = 1e-4F;

float distance(float a, float b) {
    return std::min((a - b) * (a - b), 1.0F);
}

/// The rational quadratic kernel of order 8: close to exp(-distance), and far cheaper.
float correlation_at(float distance) {
    float power = 1 / (1 + distance / 8);
    power *= power;
    power *= power;
    return power * power;
}

/// How fast the correlation falls with distance: its power of 9/8.
float decline_at(float correlation) {
    return correlation * std::sqrt(std::sqrt(std::sqrt(correlation)));
}

}  // namespace

GaussianProcess::Setting::Setting(float typical) : typical_{typical}, value_{typical}, step_{greatest_step} {}

// Resilient propagation: it needs only the slope's sign, so it is stable while the data change under it.
void GaussianProcess::Setting::climb(float slope) {
    const float prior_slope = -std::log(value_ / typical_);
    const bool is_rising = slope + prior_slope > 0;
    step_ = std::clamp(step_ * (is_rising == was_rising_ ? 1.2F : 0.5F), least_step, greatest_step);
    value_ *= std::exp(is_rising ? step_ : -step_);
    was_rising_ = is_rising;
}

GaussianProcess::GaussianProcess(const std::vector<float>& spreads) : noise_{typical_noise} {
    // Every feature starts with an equal share of the distance.
    const float share = typical_distance / std::max(1.0F, static_cast<float>(spreads.size()));
    for (const float spread : spreads) weights_.emplace_back(share / spread);
}

Matrix GaussianProcess::correlations_with(const Matrix& points) const {
    Matrix result{points_.columns(), points.columns()};
    for (std::size_t row = 0; row < result.rows(); ++row) {
        const std::span<float> sums = result[row];
        for (std::size_t feature = 0; feature < weights_.size(); ++feature) {
            const float weight = weights_[feature].value();
            const float own = points_[feature][row];
            const std::span<const float> others = points[feature];
            for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += weight * distance(own, others[i]);
        }
        for (float& sum : sums) sum = correlation_at(sum);
    }
    return result;
}

void GaussianProcess::fit(Matrix points, std::vector<float> targets) {
    points_ = std::move(points);
    targets_ = std::move(targets);
    solve();
}

void GaussianProcess::solve() {
    correlations_ = correlations_with(points_);
    Matrix covariance = correlations_;
    for (std::size_t i = 0; i < covariance.rows(); ++i) covariance[i][i] += noise_.value() + jitter;
    factor_ = Cholesky{std::move(covariance)};

    // The mean is by generalized least squares. A plain one would be optimistic, as trials cluster where it is good.
    const std::size_t count = targets_.size();
    Matrix whitened{count, 2};
    for (std::size_t i = 0; i < count; ++i) {
        whitened[i][0] = 1;
        whitened[i][1] = targets_[i];
    }
    factor_.whiten(whitened);
    float weighted_sum = 0;
    float total_weight = 0;
    for (std::size_t i = 0; i < count; ++i) {
        weighted_sum += whitened[i][0] * whitened[i][1];
        total_weight += whitened[i][0] * whitened[i][0];
    }
    mean_ = weighted_sum / total_weight;

    whitened_residuals_.resize(count);
    variance_ = 0;
    for (std::size_t i = 0; i < count; ++i) {
        whitened_residuals_[i] = whitened[i][1] - mean_ * whitened[i][0];
        variance_ += whitened_residuals_[i] * whitened_residuals_[i] / static_cast<float>(count);
    }
}

// With K the covariance and a = K^-1 r, the log likelihood's slope is the sum over (a a' / variance - K^-1) dK / 2.
void GaussianProcess::adapt() {
    const std::size_t count = targets_.size();
    const Matrix inverse = factor_.inverse(count);
    std::vector<float> solved(count);
    for (std::size_t i = 0; i < count; ++i) {
        for (std::size_t j = 0; j < count; ++j) {
            solved[i] += inverse[std::max(i, j)][std::min(i, j)] * (targets_[j] - mean_);
        }
    }

    float noise_slope = 0;
    Matrix slopes{weights_.size(), count};
    std::vector<float> pulls(count);  // The slope against the distance from point i to each point before it.
    for (std::size_t i = 0; i < count; ++i) {
        noise_slope += (solved[i] * solved[i] / variance_ - inverse[i][i]) / 2;
        for (std::size_t j = 0; j < i; ++j) {
            pulls[j] = (inverse[i][j] - solved[i] * solved[j] / variance_) * decline_at(correlations_[i][j]);
        }
        for (std::size_t feature = 0; feature < weights_.size(); ++feature) {
            const std::span<const float> along = points_[feature];
            const float own = along[i];
            const std::span<float> terms = slopes[feature];
            for (std::size_t j = 0; j < i; ++j) terms[j] += pulls[j] * distance(own, along[j]);
        }
    }

    noise_.climb(noise_slope * noise_.value());
    for (std::size_t feature = 0; feature < weights_.size(); ++feature) {
        const float slope = std::accumulate(slopes[feature].begin(), slopes[feature].end(), 0.0F);
        weights_[feature].climb(slope * weights_[feature].value());
    }
    solve();
}

std::vector<GaussianProcess::Prediction> GaussianProcess::predict(const Matrix& points) const {
    Matrix whitened = correlations_with(points);
    factor_.whiten(whitened);
    std::vector<float> means(points.columns(), mean_);
    std::vector<float> explained(points.columns());
    for (std::size_t row = 0; row < whitened.rows(); ++row) {
        const std::span<const float> values = whitened[row];
        if (row < whitened_residuals_.size()) add_scaled(means, whitened_residuals_[row], values);
        for (std::size_t i = 0; i < values.size(); ++i) explained[i] += values[i] * values[i];
    }
    std::vector<Prediction> predictions(points.columns());
    for (std::size_t i = 0; i < predictions.size(); ++i) {
        predictions[i] = {means[i], std::sqrt(variance_ * std::max(1 - explained[i], jitter))};
    }
    return predictions;
}

}  // namespace yoke::detail
