// Random trees of functions, reductions and rolls over random views. The values are small whole numbers, infinities and
// NaNs, on which every step is exact in any order, so the results must equal the host's.
#include "conformance/model.hpp"

namespace {

using test::Extents;
using test::Model;
using test::Values;

struct Growing : test::Modelling {
    /// A tree whose shape broadcasts to `shape`.
    Model tree(const Extents& shape, int depth) {
        if (depth == 0) return leaf(shape);
        const int choice = random.between(0, 9);
        Model grown = choice < 4   ? of_two(shape, depth)
                      : choice < 6 ? reduced_to(shape, depth)
                      : choice < 9 ? broadcast_back(shape, depth)
                                   : rolled(tree(shape, depth - 1));
        // Large values would make the next sum or product inexact.
        const auto is_large = [](long double value) { return std::isfinite(value) && std::abs(value) > 50; };
        if (std::ranges::none_of(grown.values, is_large)) return grown;
        return {remainder(grown.expression, 7), grown.shape,
                [&](const Extents& index) { return grown[index] - 7 * std::floor(grown[index] / 7); }};
    }

    Extents any_shape() {
        Extents shape(random.between(std::size_t{1}, 4));
        for (std::int64_t& extent : shape) extent = random.pick<std::int64_t>({1, 2, 3, 4, 5, 8});
        shape[random.between(std::size_t{0}, shape.size() - 1)] =
            random.pick<std::int64_t>({0, 7, 16, 33, 64, 131, 260});
        return shape;
    }

private:
    Model view_of(const Extents& shape) {
        const yoke::DType type =
            yoke::DType::parse(random.pick<const char*>({"f32", "f32", "f32", "f16", "i8", "i64"}));
        const test::ViewRecipe recipe{random, shape, !random.one_in(3)};
        const yoke::Array base{context, type, {recipe.span()}};
        const bool special = type.kind == yoke::DType::Kind::real && random.one_in(3);
        test::with_type(type, [&]<typename T>(T) {
            const yoke::HostArray<T> values{base.shape()};
            std::generate_n(values.data(), values.size(), [&] {
                return static_cast<T>(special && random.one_in(200) ? random.pick<float>({NAN, INFINITY, -INFINITY})
                                                                    : static_cast<float>(random.between(-3, 3)));
            });
            base.set(queue, values);
        });
        Model model{queue, recipe.apply(base.buffer(), type, 0)};
        model.expression = yoke::cast<float>(model.expression);
        return model;
    }

    Model leaf(Extents shape) {
        if (shape.empty() || random.one_in(2)) return view_of(shape);
        if (random.one_in(4))
            return {yoke::arange<float>(shape.back()), {shape.back()}, [](const Extents& index) { return index[0]; }};
        for (std::int64_t& extent : shape) extent = random.one_in(3) ? 1 : extent;
        return view_of({shape.begin() + random.between(0, 1), shape.end()});
    }

    /// The same as `tree`, but with exactly this shape.
    Model full_tree(const Extents& shape, int depth) {
        const Model grown = tree(shape, depth);
        return grown.shape == shape ? grown : test::combined(grown, view_of(shape), std::plus{});
    }

    Model joined(const Model& a, const Model& b) {
        switch (random.between(0, 3)) {
            case 0: return test::combined(a, b, std::minus{});
            case 1: return test::combined(a, b, std::multiplies{});
            case 2: return test::combined(a, b, [](const auto& x, const auto& y) { return (x >= y) * x + y; });
            default:
                return {where(a.expression < b.expression, abs(a.expression), b.expression + 1),
                        test::broadcast_together(a.shape, b.shape),
                        [&](const Extents& index) { return a[index] < b[index] ? std::abs(a[index]) : b[index] + 1; }};
        }
    }

    Model of_two(const Extents& shape, int depth) {
        const Model first = tree(shape, depth - 1);
        return joined(first, tree(shape, random.between(0, depth - 1)));
    }

    Model reduced(const Model& x, const Extents& axes, bool keepdims) {
        using namespace test::statistic;
        const auto by = [&](auto* reduction, const auto& statistic) {
            return x.reduced(yoke::cast<float>(reduction(x.expression, yoke::Shape{axes}, {.keepdims = keepdims})),
                             axes, keepdims, statistic);
        };
        switch (random.between(0, x.values.empty() ? 2 : 4)) {
            case 0: return by(yoke::sum, sum);
            case 1: return by(yoke::nansum, [](const Values& run) { return sum(without_nan(run)); });
            case 2:
                return by(yoke::count_nonzero,
                          [](const Values& run) { return std::ssize(run) - std::ranges::count(run, 0); });
            case 3: return by(yoke::amax, [](const Values& run) { return run[place_of_extreme(run, 1)]; });
            default: return by(yoke::argmin, [](const Values& run) { return place_of_extreme(run, -1); });
        }
    }

    /// Reduces away one or two new axes.
    Model reduced_to(Extents shape, int depth) {
        if (shape.size() > 4 || yoke::Array{yoke::dtype<bool>, yoke::Shape{shape}}.size() > 5000)
            return of_two(shape, depth);
        Extents axes;
        for (std::int64_t next = 0; axes.empty() || (axes.size() == 1 && random.one_in(2)); next = axes.back() + 1) {
            axes.push_back(random.between(next, std::ssize(shape)));
            shape.insert(shape.begin() + axes.back(),
                         axes.size() == 1 ? random.pick<std::int64_t>({0, 1, 3, 12, 37}) : 2);
        }
        return reduced(full_tree(shape, depth - 1), axes, false);
    }

    /// Such as `x - sum(x, axes, keepdims)`.
    Model broadcast_back(const Extents& shape, int depth) {
        Model x = full_tree(shape, depth - 1);
        Extents axes;
        for (std::int64_t axis = 0; axis != std::ssize(shape); ++axis) {
            if (random.one_in(2) || (axes.empty() && axis + 1 == std::ssize(shape))) axes.push_back(axis);
        }
        return joined(x, reduced(x, axes, true));
    }

    Model rolled(const Model& x) {
        if (x.shape.empty()) return x;
        const auto axis = random.between(std::size_t{0}, x.shape.size() - 1);
        const int shift = random.between(-300, 300);
        return {roll(x.expression, shift, static_cast<std::int64_t>(axis)), x.shape, [&](Extents index) {
                    index[axis] = ((index[axis] - shift) % x.shape[axis] + x.shape[axis]) % x.shape[axis];
                    return x[index];
                }};
    }
};

}  // namespace

TEST_CASE_METHOD(Growing, "random statements equal the host's evaluation", "[statements]") {
    // Each needs kernels of its own, which take a CPU a second to compile.
    const char* const asked = std::getenv("YOKE_TEST_STATEMENTS");
    const int count = asked != nullptr ? std::stoi(asked) : 16;
    for (int seed = 0; seed != count; ++seed) {
        CAPTURE(seed);
        random = test::Random{static_cast<std::uint64_t>(seed)};
        const Extents shape = any_shape();
        const Model model = tree(shape, random.between(1, 3));
        check(model, 0, !random.one_in(3));
    }
}
