// Calls cuBLAS on Yoke's arrays and queue.
#include <yoke/yoke.hpp>

#include <cublas_v2.h>

#include <iostream>
#include <memory>
#include <vector>

namespace {

void check(cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error{cublasGetStatusString(status)};
}

float* pointer(const yoke::DeviceArray<float>& array) {
    return static_cast<float*>(yoke::native_handle(array.buffer())) + array.offset();
}

int pitch(const yoke::DeviceArray<float>& array) {
    return static_cast<int>(array.strides()[0]);
}

}  // namespace

int main() try {
    const yoke::Context context{yoke::default_device(
        [](const auto& info) { return info.capabilities.native_language == yoke::Language::cuda; })};
    const yoke::CommandQueue queue{context};
    const yoke::DeviceArray<float> a{context, {2, 3}, {.padded_shape = {2, 8}}};
    const yoke::DeviceArray<float> b{context, {3, 2}};
    const yoke::DeviceArray<float> product{context, {2, 2}};
    a.set(queue, std::vector<float>{1, 2, 3, 4, 5, 6});
    b.set(queue, std::vector<float>{1, 0, 0, 1, 10, 100});

    // cuBLAS works in whichever context is current, and on the stream that it is given.
    const yoke::CurrentContext current{context};
    cublasHandle_t handle = nullptr;
    check(cublasCreate(&handle));
    const std::unique_ptr<cublasContext, decltype(&cublasDestroy)> owner{handle, cublasDestroy};
    check(cublasSetStream(handle, static_cast<cudaStream_t>(yoke::native_handle(queue))));

    // cuBLAS is column-major, so it sees each matrix transposed, and the factors change places.
    const float one = 1;
    const float zero = 0;
    check(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 3, &one, pointer(b), pitch(b), pointer(a), pitch(a),
                      &zero, pointer(product), pitch(product)));

    const std::vector<float> result = product.get(queue).to_vector();
    for (const float value : result) std::cout << value << '\n';
    return result == std::vector<float>{31, 302, 64, 605} ? 0 : 1;
} catch (const yoke::NoDevice& error) {
    std::cerr << error.what() << '\n';
    return 77;  // To CTest, "skipped".
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
