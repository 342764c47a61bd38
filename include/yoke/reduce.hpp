// The built-in reductions. Each gives the same bits on every run with the same layout, device and configuration.
#pragma once

#include <yoke/api.hpp>
#include <yoke/array.hpp>
#include <yoke/autotune.hpp>
#include <yoke/device_array.hpp>
#include <yoke/operation.hpp>
#include <yoke/queue.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

namespace yoke {
inline namespace v2 {

namespace detail {
struct Fold;
}

/// How elements are combined. The result has their dtype, unless `in` gives another.
class YOKE_API Reduction {
public:
    /// Integers wrap round, and booleans are or-ed.
    static Reduction sum() { return Reduction{Kind::sum}; }

    /// As in NumPy, a NaN wins, and there is no result for no elements. Complex numbers have none.
    static Reduction min() { return Reduction{Kind::min}; }
    static Reduction max() { return Reduction{Kind::max}; }

    /// An associative, commutative expression in `a` and `b`, and the value that it leaves unchanged, both in the
    /// portable dialect: `{"a * b", "1"}`. They may use yoke/device/complex.h. The first use of a mistake
    /// throws CompileError.
    Reduction(std::string expression, std::string identity)
        : expression_{std::move(expression)}, identity_{std::move(identity)} {}

    /// The same, with each element first converted to this dtype, which is complex only if the elements are.
    [[nodiscard]] Reduction in(DType dtype) const {
        Reduction converted = *this;
        converted.dtype_ = dtype;
        return converted;
    }

private:
    friend detail::Fold;
    enum class Kind : std::uint8_t { sum, min, max, custom };

    explicit Reduction(Kind kind) : kind_{kind} {}

    Kind kind_ = Kind::custom;
    std::string expression_;
    std::string identity_;
    std::optional<DType> dtype_;
};

/// Enqueues the reduction of each row of a matrix or view, R x C, into `dest`, of shape R. Does not wait.
/// Throws InvalidArgument, naming the array that does not fit, or Unsupported if the device lacks double precision.
YOKE_API void reduce_rows(const CommandQueue& queue, const Array& src, const Array& dest, const Reduction& reduction);

/// The same for all the elements of a view of any rank, into a `dest` of one element.
YOKE_API void reduce(const CommandQueue& queue, const Array& src, const Array& dest, const Reduction& reduction);

/// The same, but waits and returns the result. It is a `T`, so for another dtype pass a `dest`.
template <typename T>
[[nodiscard]] T reduce(const CommandQueue& queue, const DeviceArray<T>& src, const Reduction& reduction) {
    const DeviceArray<T> result{queue.context(), {}};
    reduce(queue, src, result, reduction);
    return result.get(queue)();
}

/// `reduce_rows` from the slot `src`, which has this dtype and shape, to `dest`.
class YOKE_API ReduceRows final : public Operation {
public:
    /// Throws as `reduce_rows` does for such a `src`.
    ReduceRows(const CommandQueue& queue, DType dtype, const Shape& shape, Reduction reduction);

    /// The problem of tuning it on the bound arrays. Does not wait. Throws InvalidArgument if an input is unbound.
    [[nodiscard]] TuningProblem tuning_problem() const;

private:
    void enqueue() override;

    Reduction reduction_;
};

/// `reduce` from the slot `src`, which has this dtype and shape, to `dest`, which has rank 0.
class YOKE_API Reduce final : public Operation {
public:
    /// Throws as `reduce` does for such a `src`.
    Reduce(const CommandQueue& queue, DType dtype, const Shape& shape, Reduction reduction);

    /// The problem of tuning it on the bound arrays. Does not wait. Throws InvalidArgument if an input is unbound.
    [[nodiscard]] TuningProblem tuning_problem() const;

private:
    void enqueue() override;

    Reduction reduction_;
};

}  // namespace v2
}  // namespace yoke
