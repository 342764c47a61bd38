// Memory of the caller's, which may be adopted twice, and may start anywhere.
#include "conformance/fixture.hpp"
#include "support/spaces.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <complex>
#include <numeric>

namespace {

using Complex = std::complex<float>;
using yoke::DeviceArray;
using yoke::Reduction;

struct Adopting : OnDevice {
    /// The same memory, through a buffer of its own.
    template <typename T>
    [[nodiscard]] DeviceArray<T> again(const DeviceArray<T>& array, const yoke::Shape& shape) const {
        return {yoke::adopt_buffer(context, yoke::native_handle(array.buffer()), array.bytes()), shape};
    }

    /// A buffer that starts 4 bytes past a multiple of 16.
    [[nodiscard]] yoke::Buffer unaligned(std::size_t bytes) {
        if (info.backend == "cuda") {
            const yoke::Buffer& whole = kept.emplace_back(context, bytes + 4);
            return yoke::adopt_buffer(context, static_cast<char*>(yoke::native_handle(whole)) + 4, bytes);
        }
        void* const loader = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_NOLOAD);
        const auto create = reinterpret_cast<void* (*)(void*, std::uint64_t, std::size_t, void*, int*)>(
            dlsym(loader, "clCreateBuffer"));
        const auto release = reinterpret_cast<int (*)(void*)>(dlsym(loader, "clReleaseMemObject"));
        constexpr std::uint64_t use_host_pointer = 8;
        const auto host = std::make_shared<std::vector<char>>(bytes + 4);
        const std::unique_ptr<void, int (*)(void*)> memory{
            create(yoke::native_handle(context), use_host_pointer, bytes, host->data() + 4, nullptr), release};
        return yoke::adopt_buffer(context, memory.get(), bytes, host);
    }

    /// Small whole numbers, whose sums are exact in any order.
    std::vector<Complex> whole_numbers(std::size_t count) {
        std::vector<Complex> values(count);
        for (Complex& value : values)
            value = {static_cast<float>(random.between(-99, 99)), static_cast<float>(random.between(-99, 99))};
        return values;
    }

    std::vector<yoke::Buffer> kept;
};

}  // namespace

TEST_CASE_METHOD(Adopting, "memory that is adopted twice is seen to overlap") {
    constexpr std::int64_t rows = 301;
    constexpr std::int64_t cols = 703;
    const std::vector<int> values = random.values<int>(rows * cols);
    const DeviceArray<int> first = upload(values);
    const DeviceArray<int> second = again(first, first.shape());
    std::vector<int> expected{values.rbegin(), values.rend()};
    SECTION("by a statement") {
        yoke::on(queue, first) = second.view(yoke::Slice{.step = -1}) * 1;
    }
    SECTION("by a copy") {
        queue.copy(second.view(yoke::Slice{.step = -1}), first);
    }
    SECTION("by a transpose") {
        yoke::transpose(queue, again(first, {rows, cols}), again(first, {cols, rows}));
        for (std::size_t i = 0; i != values.size(); ++i) expected[i] = values[i % rows * cols + i / rows];
    }
    SECTION("by a reduction") {
        yoke::reduce_rows(queue, again(first, {rows, cols}), first.view(yoke::Slice{-rows}), Reduction::max());
        std::ranges::copy(values, expected.begin());
        for (std::int64_t row = 0; row != rows; ++row) {
            expected.end()[row - rows] =
                *std::max_element(values.begin() + row * cols, values.begin() + (row + 1) * cols);
        }
    }
    CHECK((download(first) == expected));
}

TEST_CASE_METHOD(Adopting, "built-ins read and write memory that splits their elements", "[wide-groups]") {
    const std::vector<Complex> values = whole_numbers(std::size_t{3} * 67);
    const DeviceArray<Complex> src{unaligned(values.size() * sizeof(Complex)), {3, 67}};
    const DeviceArray<Complex> dest{unaligned(values.size() * sizeof(Complex)), {3, 67}};
    src.set(queue, values);
    std::vector<Complex> doubled(values.size());
    std::vector<Complex> row_sums(3);
    std::vector<Complex> column_sums(67);
    for (std::size_t i = 0; i != values.size(); ++i) {
        doubled[i] = 2.0F * values[i];
        row_sums[i / 67] += values[i];
        column_sums[i % 67] += values[i];
    }

    yoke::on(queue, dest) = src * 2;
    CHECK(download(dest) == doubled);
    CHECK(yoke::reduce(queue, src, Reduction::sum()) == std::reduce(values.begin(), values.end()));
    yoke::reduce_rows(queue, src, dest.view(yoke::all, 0), Reduction::sum());
    CHECK(download(dest.view(yoke::all, 0)) == row_sums);
    yoke::masked_sum(queue, src, upload(std::vector(3, 1.0F)), dest.view(0));
    CHECK(download(dest.view(0)) == column_sums);
    yoke::fill(queue, dest, Complex{1, 2});
    CHECK(download(dest) == std::vector(values.size(), Complex{1, 2}));

    const DeviceArray<float> summary{context, {5, 3}};
    yoke::percentile5(queue, src, summary);
    const std::vector<float> from_unaligned = download(summary);
    yoke::percentile5(queue, DeviceArray<Complex>{upload(values).buffer(), {3, 67}}, summary);
    CHECK(from_unaligned == download(summary));

    const auto check_tuning = [&](auto&& operation) {
        operation.bind("src", src);
        operation.allocate();
        const yoke::TuningProblem problem = operation.tuning_problem();
        problem.prepare(test::configurations(problem.space).back())(queue);
        CHECK_NOTHROW(queue.finish());
    };
    check_tuning(yoke::Reduce{queue, src.dtype(), src.shape(), Reduction::sum()});
    check_tuning(yoke::ReduceRows{queue, src.dtype(), src.shape(), Reduction::sum()});
    check_tuning(yoke::MaskedSum{queue, src.dtype(), src.shape()});
    check_tuning(yoke::Percentile5{queue, src.dtype(), src.shape()});
}

TEST_CASE_METHOD(Adopting, "built-ins take floats that start between two vectors") {
    std::vector<float> values = random.values<float>(4099);
    const DeviceArray<float> array{unaligned(values.size() * sizeof(float)), {values.size()}};
    array.set(queue, values);
    CHECK(yoke::reduce(queue, array, Reduction::max()) == std::ranges::max(values));
    yoke::on(queue, array) = -array;
    for (float& value : values) value = -value;
    CHECK(download(array) == values);
}
