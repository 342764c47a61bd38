// Fast Fourier transforms.
#pragma once

#include <yoke/api.hpp>
#include <yoke/array.hpp>
#include <yoke/operation.hpp>
#include <yoke/queue.hpp>

namespace yoke {
inline namespace v2 {

struct FftOptions {
    int axes = 1;          ///< How many of the last axes are transformed, from 1 to 3. The others are a batch.
    bool inverse = false;  ///< Whether the exponent is positive. Neither direction scales.
};

/// Enqueues the transform of `src` into `dest`: complex to complex, real to complex, or, with `inverse`, complex to
/// real. A real last axis of L has L / 2 + 1 complex elements. The arrays may be any views, and may overlap.
/// Waits only to make a plan, in the first call for a layout.
/// Throws InvalidArgument, OutOfMemory, or Unsupported if the backend's FFT library is missing.
YOKE_API void fft(const CommandQueue& queue, const Array& src, const Array& dest, const FftOptions& options = {});

/// `fft` as an operation, with the slots `src`, `dest`, and `scratch`, which is bytes and often empty.
class YOKE_API Fft final : public Operation {
public:
    /// `shape` is that of the real end, if there is one. Makes the plan, which can wait. Throws as `fft` does.
    Fft(const CommandQueue& queue, DType src_dtype, DType dest_dtype, const Shape& shape,
        const FftOptions& options = {});

private:
    void enqueue() override;

    FftOptions options_;
};

}  // namespace v2
}  // namespace yoke
