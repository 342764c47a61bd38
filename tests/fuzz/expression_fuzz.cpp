// A libFuzzer target. Any text must give a value or InvalidArgument, and soon.
#include "t1/expression.hpp"

#include <yoke/error.hpp>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace yoke::t1;
    const Datum three{std::int64_t{3}};
    const Datum::List samples{three, Datum{0.5}, Datum{Datum::List{three, Datum{true}}},
                              Datum{std::int64_t{INT64_MIN}}};
    try {
        const Expression expression{{reinterpret_cast<const char*>(data), size}};
        Datum::List inputs;
        for (const std::string& name : expression.names()) inputs.push_back(samples[name.size() % samples.size()]);
        StepBudget budget;
        static_cast<void>(expression.evaluate(inputs, budget).to_string());
    } catch (const yoke::InvalidArgument&) {
        // Refusing is as good as answering.
    }
    return 0;
}
