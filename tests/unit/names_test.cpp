// A program that says `using namespace yoke` keeps the standard library's functions and classes, and its own.
#include "support/catch.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <functional>
#include <numeric>
#include <sstream>

namespace users_program {

using namespace std;
using namespace yoke;

namespace {

template <typename T>
int sum(const HostArray<T>& array) {
    return static_cast<int>(array.size());
}

float norm(const Array& array) {
    return static_cast<float>(array.size());
}

Expression square(const Expression& x) {
    return cast<short>(x);
}

TEST_CASE("a program's own functions for arrays win over Yoke's of the same names") {
    const HostArray<float> array{{5}};
    CHECK(norm(array) == 5);
    CHECK(square(array).dtype() == dtype<short>);
    CHECK(square(array + 1).dtype() == dtype<short>);
}

TEST_CASE("Yoke's names do not capture plain arithmetic, or hide the standard ones") {
    CHECK(exp(0.0) + floor(2.5) + round(0.4F) + pow(2, 3) + hypot(3, 4) + remainder(7.0, 3.0) == 17);
    CHECK((isnan(NAN) && !isinf(1.0) && signbit(-1.0F)));
    const complex<double> z{3, 4};
    CHECK(norm(z) + real(z) + imag(conj(z)) == 24);

    vector values{1, 3, 2};
    sort(values.begin(), values.end(), greater<>{});
    CHECK(is_sorted(values.rbegin(), values.rend(), less<int>{}));
    CHECK(all_of(values.begin(), values.end(), [](int value) { return logical_and<>{}(value, true); }));
    CHECK(reduce(values.begin(), values.end()) == 6);
    CHECK((ostringstream{} << (1 << 3)).str() == "8");
    CHECK(sum(HostArray<int>{{5}}) == 5);
}

}  // namespace
}  // namespace users_program
