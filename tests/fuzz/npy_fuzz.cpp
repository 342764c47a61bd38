// A libFuzzer target. Any file must give an Error, or an array that survives being saved and loaded again.
#include "support/system.hpp"

#include <yoke/error.hpp>
#include <yoke/npy.hpp>

#include <algorithm>
#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const test::TemporaryFolder folder;
    const std::string path = folder / "array.npy";
    test::write_file(path, {reinterpret_cast<const char*>(data), size});
    std::optional<yoke::Array> array;
    try {
        array = yoke::load_npy(path);
    } catch (const yoke::Error&) {
        return 0;
    }
    yoke::save_npy(path, *array);
    const yoke::Array again = yoke::load_npy(path, array->dtype());
    if (again.shape() != array->shape() || !std::ranges::equal(again.buffer().host(), array->buffer().host()))
        std::abort();
    return 0;
}
