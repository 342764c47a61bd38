#include "t1/fill.hpp"

#include "t1/located.hpp"
#include "t1/number.hpp"

#include <algorithm>
#include <fstream>
#include <random>

namespace yoke::t1 {
namespace {

/// Calls `value_at` with each lane's index, in order.
template <typename ValueAt>
void store_each(const Array& array, const ValueAt& value_at) {
    const DType type = array.dtype();
    const std::int64_t count = array.size();
    std::byte* dest = array.buffer().host().data();
    for (std::int64_t i = 0; i < count; ++i, dest += type.size) store_number(type, value_at(i), dest);
}

void fill_randomly(const Array& array, const Fill& fill) {
    // The standard fixes this engine's output, but not that of its distributions.
    std::mt19937_64 engine{fill.seed};
    // A float takes only the bits that it holds, or it could round up to the bound.
    const bool is_float = array.dtype() == dtype<float>;
    const unsigned dropped_bits = is_float ? 40 : 11;
    const double unit = fill.value.real() * (is_float ? 0x1p-24 : 0x1p-53);
    store_each(array,
               [&](std::int64_t /*index*/) { return Datum{static_cast<double>(engine() >> dropped_bits) * unit}; });
}

void generate(const Array& array, const LocatedExpression& generator, const Scope& constants) {
    std::vector<Datum> inputs = generator.inputs(with_config(constants, {{"i", 0}}));
    const std::vector<std::string>& names = generator.expression.names();
    const auto index_slot = static_cast<std::size_t>(std::ranges::find(names, "i") - names.begin());
    inputs.emplace_back();  // The index's slot, should the expression not use it.
    StepBudget budget;
    store_each(array, [&](std::int64_t index) {
        inputs[index_slot] = Datum{index};
        budget.limit += max_steps_per_element;
        try {
            return generator.expression.evaluate(inputs, budget);
        } catch (const InvalidArgument& error) {
            fail("{}, with i={}", error.what(), index);
        }
    });
}

void read_raw(const Array& array, const std::filesystem::path& path) {
    std::ifstream file{path, std::ios::binary};
    file.read(reinterpret_cast<char*>(array.buffer().host().data()), static_cast<std::streamsize>(array.bytes()));
    if (!file) fail("cannot read {} bytes from {}", array.bytes(), path.string());
}

}  // namespace

Array make_values(const KernelArgument& argument, const Fill& fill, const Scope& constants) {
    Array array{argument.type.lane, Shape{argument.size * static_cast<std::int64_t>(argument.type.lanes)}};
    located(fill.place, [&] {
        switch (fill.kind) {
            case Fill::Kind::constant: store_each(array, [&](std::int64_t /*index*/) { return fill.value; }); break;
            case Fill::Kind::random: fill_randomly(array, fill); break;
            case Fill::Kind::generator: generate(array, fill.generator, constants); break;
            case Fill::Kind::binary: read_raw(array, fill.file); break;
        }
    });
    return array;
}

}  // namespace yoke::t1
