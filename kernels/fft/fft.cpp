// The public transforms, and their checks.
#include <yoke/fft.hpp>

#include "base/access.hpp"
#include "base/fail.hpp"
#include "fft/transform.hpp"
#include "layout/layout.hpp"
#include "runtime/memory/buffer_state.hpp"
#include "support/checks.hpp"

namespace yoke {
inline namespace v2 {

using namespace detail;
using backend::FftKind;

namespace {

void require_usable(std::string_view slot, const Array& array, const Context& context) {
    kernels::Checks{"fft", context}.readable(slot, array);
    if (Access::state(array.buffer()).host_turns() != 0) {
        fail("fft: {} is shared memory whose host access is still open", slot);
    }
}

FftKind checked_kind(const DeviceInfo& device, DType src, DType dest, bool inverse) {
    const std::size_t part = src.kind == DType::Kind::complex ? src.size / 2 : src.size;
    const DType real{DType::Kind::real, part};
    const DType complex{DType::Kind::complex, 2 * part};
    if ((src != real && src != complex) || (part != sizeof(float) && part != sizeof(double))) {
        fail("fft: src must be float32, float64, complex64 or complex128, but is {}", src.name());
    }
    if (inverse && src == real) fail("fft: src of an inverse must be {}, but is {}", complex.name(), src.name());
    if (inverse && dest != real && dest != complex) {
        fail("fft: dest must be {} or {}, but is {}", complex.name(), real.name(), dest.name());
    }
    if (!inverse && dest != complex) {
        fail("fft: dest of a forward transform must be {}, but is {}", complex.name(), dest.name());
    }
    if (part == sizeof(double) && !device.capabilities.float64) {
        fail<Unsupported>("fft: src is {}, but {} has no double precision", src.name(), device.name);
    }
    if (inverse) return dest == real ? FftKind::to_real : FftKind::inverse;
    return src == real ? FftKind::from_real : FftKind::forward;
}

std::size_t checked_axes(std::string_view slot, const Shape& signal, int axes) {
    if (axes < 1 || axes > int{backend::max_fft_axes}) {
        fail("fft: axes must be from 1 to {}, but is {}", backend::max_fft_axes, axes);
    }
    const auto count = static_cast<std::size_t>(axes);
    if (signal.rank() < count) {
        fail("fft: {} must have at least {} axes, but has the shape {}", slot, count, signal.to_string());
    }
    for (std::size_t axis = signal.rank() - count; axis != signal.rank(); ++axis) {
        if (signal[axis] < 1) {
            fail("fft: a transformed axis must be at least 1 long, but {} has the shape {}", slot, signal.to_string());
        }
    }
    return count;
}

Shape spectrum_shape(FftKind kind, const Shape& signal) {
    if (kind == FftKind::forward || kind == FftKind::inverse) return signal;
    Shape spectrum{std::span{signal.begin(), signal.end() - 1}};
    spectrum.push_back(signal[signal.rank() - 1] / 2 + 1);
    return spectrum;
}

FftTransform checked_transform(const CommandQueue& queue, const Array& src, const Array& dest,
                               const FftOptions& options) {
    const Context context = queue.context();
    require_usable("src", src, context);
    require_usable("dest", dest, context);
    kernels::Checks{"fft", context}.writable("dest", dest);
    const FftKind kind = checked_kind(context.device().info(), src.dtype(), dest.dtype(), options.inverse);
    // Half a spectrum does not tell whether the signal's length is odd, so the real end decides.
    const bool by_dest = kind == FftKind::to_real;
    const Shape& signal = (by_dest ? dest : src).shape();
    const Shape& spectrum = (by_dest ? src : dest).shape();
    const std::size_t axes = checked_axes(by_dest ? "dest" : "src", signal, options.axes);
    if (const Shape expected = spectrum_shape(kind, signal); spectrum != expected) {
        fail("fft: {} must have the shape {}, but has the shape {}", by_dest ? "src" : "dest", expected.to_string(),
             spectrum.to_string());
    }
    return {queue, kind, axes};
}

/// The array that the slot would make now.
FftOperand operand_of(const Slot& slot) {
    // This refuses a size that the strides could not hold.
    static_cast<void>(slot.required_bytes());
    return {slot.dtype(), slot.shape(), row_major_strides(slot.padded_shape())};
}

}  // namespace

void fft(const CommandQueue& queue, const Array& src, const Array& dest, const FftOptions& options) {
    checked_transform(queue, src, dest, options).enqueue(src, dest);
}

Fft::Fft(const CommandQueue& queue, DType src, DType dest, const Shape& shape, const FftOptions& options)
    : Operation{queue}, options_{options} {
    const FftKind kind = checked_kind(queue.context().device().info(), src, dest, options.inverse);
    const bool by_dest = kind == FftKind::to_real;
    const FftTransform transform{queue, kind, checked_axes(by_dest ? "dest" : "src", shape, options.axes)};
    const Shape spectrum = spectrum_shape(kind, shape);
    const FftOperand from = operand_of(add_slot("src", src, by_dest ? spectrum : shape));
    const FftOperand to = operand_of(add_slot("dest", dest, by_dest ? shape : spectrum));
    add_slot<std::uint8_t>("scratch", Shape{transform.scratch_bytes(from, to)});
}

void Fft::enqueue() {
    const Array src = array("src");
    const Array dest = array("dest");
    FftTransform transform = checked_transform(queue(), src, dest, options_);
    transform.scratch = array("scratch");
    require_usable("scratch", *transform.scratch, queue().context());
    transform.enqueue(src, dest);
}

}  // namespace v2
}  // namespace yoke
