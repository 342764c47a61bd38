#include <yoke/npy.hpp>

#include "array/copy/host_copy.hpp"
#include "array/npy_header.hpp"
#include "base/fail.hpp"
#include "base/file.hpp"
#include "layout/layout.hpp"

#include <algorithm>

namespace yoke {
inline namespace v2 {

using namespace detail;

namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t max_header_bytes = 65535;

std::string read_part(InputFile& file, std::size_t bytes) {
    std::string part(bytes, '\0');
    if (file.read(part.data(), bytes) != bytes) fail("it is truncated within its header");
    return part;
}

std::string read_header_text(InputFile& file) {
    std::string start(magic.size(), '\0');
    if (file.read(start.data(), start.size()) == 0) fail("it is empty");
    if (start.starts_with("PK")) fail("it is a zip archive, such as .npz, not a .npy file");
    if (start != magic) fail("it is not a .npy file");
    const int version = static_cast<unsigned char>(read_part(file, 2)[0]);
    if (version < 1 || version > 3) fail("its format version is {}, and only 1 to 3 are known", version);

    const std::string little_endian = read_part(file, version == 1 ? 2 : 4);
    std::size_t length = 0;
    for (std::size_t i = little_endian.size(); i-- > 0;) {
        length = length * 256 + static_cast<unsigned char>(little_endian[i]);
    }
    if (length > max_header_bytes) fail("its header has {} bytes, and the limit is {}", length, max_header_bytes);
    return read_part(file, length);
}

void swap_bytes(const Array& array) {
    if (array.dtype().kind == DType::Kind::opaque) return;
    const std::size_t word = array.dtype().size / (array.dtype().kind == DType::Kind::complex ? 2 : 1);
    const std::span<std::byte> bytes = array.buffer().host();
    for (std::size_t at = 0; at < bytes.size(); at += word) std::ranges::reverse(bytes.subspan(at, word));
}

Array read_array(InputFile& file) {
    const NpyHeader header = parse_npy_header(read_header_text(file));
    const std::size_t bytes = checked_bytes(header.shape, header.dtype);
    const auto fail_as_truncated = [&] {
        fail("it is truncated: an array of shape {} and dtype {} needs {} bytes of data", header.shape.to_string(),
             header.dtype.name(), bytes);
    };
    // Before allocating, so that a damaged header cannot ask for all the memory there is.
    if (file.size().value_or(bytes) < bytes) fail_as_truncated();

    Shape stored_shape;
    Shape axes;
    for (std::size_t i = 0, rank = header.shape.rank(); i < rank; ++i) {
        const std::size_t axis = header.fortran_order ? rank - 1 - i : i;
        stored_shape.push_back(header.shape[axis]);
        axes.push_back(static_cast<std::int64_t>(axis));
    }
    Array stored{header.dtype, stored_shape};
    if (file.read(stored.buffer().host().data(), bytes) != bytes) fail_as_truncated();
    if (header.swapped) swap_bytes(stored);
    if (header.dtype == dtype<bool>) {
        // NumPy takes any other byte as true, and C++ does not.
        for (std::byte& byte : stored.buffer().host()) byte = std::byte{byte != std::byte{0}};
    }
    return header.fortran_order ? contiguous_copy(stored.permute(axes)) : stored;
}

}  // namespace

Array load_npy(const std::string& path) {
    InputFile file{path};
    try {
        return read_array(file);
    } catch (const InvalidArgument& error) {
        fail<Error>("cannot read {}: {}", path, error.what());
    }
}

Array load_npy(const std::string& path, DType expected) {
    Array array = load_npy(path);
    if (array.dtype() != expected) fail("{} has the dtype {}, not {}", path, array.dtype().name(), expected.name());
    return array;
}

void save_npy(const std::string& path, const Array& array) {
    if (array.memory() != Memory::host && array.memory() != Memory::pinned) {
        fail("cannot save an array on the device to {}: get it first", path);
    }
    const Array dense = array.contiguous() ? array : contiguous_copy(array);
    const std::span<const std::byte> data =
        dense.buffer().host().subspan(static_cast<std::size_t>(dense.offset()) * dense.dtype().size, dense.bytes());

    // The format wants the data to start on a multiple of 64 bytes, after a newline.
    std::string header = format_npy_header(array.dtype(), array.shape());
    header.append(63 - (magic.size() + 4 + header.size()) % 64, ' ').push_back('\n');
    const std::string version_and_length{1, 0, static_cast<char>(header.size() % 256),
                                         static_cast<char>(header.size() / 256)};
    replace_file(path, {magic, version_and_length, header, {reinterpret_cast<const char*>(data.data()), data.size()}});
}

}  // namespace v2
}  // namespace yoke
