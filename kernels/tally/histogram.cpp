#include <yoke/histogram.hpp>

#include "expression/promotion.hpp"
#include "lines/rows.hpp"
#include "tally/tally_call.hpp"

#include <yoke/elementwise.hpp>
#include <yoke/indexing.hpp>

#include <fmt/core.h>

#include <cmath>
#include <limits>

namespace yoke::kernels {
namespace {

// A bin's number, and twice it, are ints in the kernel.
constexpr std::int64_t most_bins = std::int64_t{1} << 29;

/// A call of `histogram` or `bincount` whose values, weights and destination have been checked.
class Counting {
public:
    Counting(const char* name, const CommandQueue& queue, const Expression& src, const Array& dest,
             const BincountOptions& options)
        : checks_{name, queue.context()}, queue_{queue}, dest_{dest}, domain_{src.shape()}, total_{dest.dtype()} {
        checks_.is_real("src", src.dtype());
        checks_.writable("dest", dest);
        checks_.computable("dest", dest.dtype());
        if (!is_integer(total_) && total_.kind != DType::Kind::real)
            checks_.fail("dest must hold integers or reals, but is " + total_.name());
        checks_.has_rank("dest", dest.shape(), options.axis ? domain_.rank() : 1);
        if (options.axis) {
            axis_ = detail::checked_axis(*options.axis, domain_);
            axes_ = only_axis(axis_);
            checks_.matches("dest", dest, total_, with_extent(domain_, axis_, bins()));
        }
        if (bins() < 1 || bins() > most_bins)
            checks_.fail(fmt::format("dest has {} bins, and must have from 1 to {}", bins(), most_bins));

        if (!options.weights) {
            if (!is_integer(total_) || total_.size < 4) total_ = dtype<std::int64_t>;
            return;
        }
        if (!is_same_kind_cast(options.weights->dtype(), total_))
            checks_.fail(fmt::format("the weights are {}, whose sums do not fit dest's {}",
                                     options.weights->dtype().name(), total_.name()));
        total_ = total_type(name, queue.context().device().info(), total_);
        weights_ = checked_operand(checks_, "weights", *options.weights, total_, domain_);
    }

    [[nodiscard]] const Checks& checks() const noexcept { return checks_; }
    [[nodiscard]] std::int64_t bins() const { return dest_.shape()[axis_]; }

    void run(const Expression& values, const std::optional<BinEdges>& edges) const {
        if (detail::element_count(domain_) == 0) return dest_.zero(queue_);
        std::vector<Reading::Value> read{{"value", values}};
        if (weights_) read.push_back({"weight", *weights_});
        const Reading reading{queue_, std::move(read), domain_, {axes_, LineShape::Access::any_order}};
        const Array totals = total_ == dest_.dtype() ? dest_ : Array{queue_.context(), total_, dest_.shape()};
        write_rows(queue_, totals, axis_, reading.reads(totals), [&](const Array& rows) {
            tally(queue_, reading, {rows, Tally::Effect::overwrites, edges});
        });
        if (total_ != dest_.dtype()) on(queue_, dest_) = totals;
    }

private:
    Checks checks_;
    CommandQueue queue_;
    Array dest_;
    Shape domain_;
    DType total_;
    std::size_t axis_ = 0;
    detail::AxisSet axes_ = all_axes();
    std::optional<Expression> weights_;
};

/// NumPy's, but for float16, which is compared as float32.
DType edge_type(const DeviceInfo& device, DType value) {
    if (value.kind == DType::Kind::real) return promote(value, dtype<float>);
    return !device.capabilities.float64 && value.size <= 2 ? dtype<float> : dtype<double>;
}

/// NumPy's `linspace` to the last bit, where the device has doubles: its product is rounded before the sum.
Expression even_edges(const DeviceInfo& device, DType type, double low, double high, std::int64_t bins) {
    if (!device.capabilities.float64) return linspace(type, low, high, bins + 1);
    const Expression index = arange(bins + 1);
    const double step = (high - low) / static_cast<double>(bins);
    return where(index == bins, high, custom<double>("fma(a, b, 0.0) + c", cast<double>(index), step, low));
}

/// The scale and margin for even bins. If arithmetic in the type cannot be trusted, the scale is 0 and the margin takes
/// in every bin, which leaves it to a binary search.
std::pair<double, double> estimate_for(DType type, double low, double high, std::int64_t bins) {
    const bool narrow = type == dtype<float>;
    const double epsilon = narrow ? std::numeric_limits<float>::epsilon() : std::numeric_limits<double>::epsilon();
    const double safe = narrow ? 1e30 : 1e290;
    const auto count = static_cast<double>(bins);
    const double scale = count / (high - low);
    // The edges are rounded, and so is each step of the estimate.
    const double margin = 4 * epsilon * (std::max(std::abs(low), std::abs(high)) * scale + count);
    return scale > 1 / safe && scale < safe && margin < count ? std::pair{scale, margin} : std::pair{0.0, 2 * count};
}

}  // namespace
}  // namespace yoke::kernels

namespace yoke {
inline namespace v2 {

void histogram(const CommandQueue& queue, const Expression& src, const Array& dest, const HistogramOptions& options) {
    using namespace kernels;
    const Counting counting{"histogram", queue, src, dest, {options.weights, options.axis}};
    const Checks& checks = counting.checks();
    const DeviceInfo& device = queue.context().device().info();
    const std::int64_t bins = counting.bins();
    if (options.edges) {
        if (options.low != 0 || options.high != 0) checks.fail("it takes edges, or low and high, but not both");
        checks.is_real("edges", options.edges->dtype());
        if (options.edges->shape() != Shape{bins + 1})
            checks.fail(fmt::format("{} bins need {} edges, but those have the shape {}", bins, bins + 1,
                                    options.edges->shape().to_string()));
        const DType common = promote(src.dtype(), options.edges->dtype());
        // Integers are compared as they are, since float64 would round large ones.
        const DType type = is_integer(common) && common.size == 8 ? common
                           : is_floating(common)                  ? promote(common, dtype<float>)
                                                                  : dtype<std::int64_t>;
        const Expression values = checked_operand(checks, detail::convert(src, type));
        return counting.run(values, BinEdges{eval(queue, checked_operand(checks, *options.edges), type), 0,
                                             2 * static_cast<double>(bins)});
    }

    const DType type = edge_type(device, src.dtype());
    if (!(options.low < options.high) || !std::isfinite(options.high - options.low) ||
        !Number{options.low}.fits(type) || !Number{options.high}.fits(type))
        checks.fail(
            fmt::format("it needs edges, or bins from a low to a greater high, both finite in {}, not from {} to {}",
                        type.name(), options.low, options.high));
    const Expression values = checked_operand(checks, detail::convert(src, type));
    const auto [scale, margin] = estimate_for(type, options.low, options.high, bins);
    counting.run(values,
                 BinEdges{eval(queue, even_edges(device, type, options.low, options.high, bins), type), scale, margin});
}

void bincount(const CommandQueue& queue, const Expression& src, const Array& dest, const BincountOptions& options) {
    const kernels::Counting counting{"bincount", queue, src, dest, options};
    if (kernels::is_floating(src.dtype()))
        counting.checks().fail("src must hold integers, but is " + src.dtype().name());
    counting.run(kernels::checked_operand(counting.checks(), src), std::nullopt);
}

}  // namespace v2
}  // namespace yoke
