// A libFuzzer target. Any T1 file must give a problem or InvalidArgument, and soon.
#include "support/system.hpp"
#include "t1/problem.hpp"

#include <yoke/error.hpp>

namespace {

/// Holds the kernels that the example problems name. The reader also looks in the folder above, so that is ours too.
test::fs::path make_home(const test::TemporaryFolder& folder) {
    test::fs::path home = folder / "problem";
    for (const char* name : {"convolution.kernel", "matrix_product.kernel"})
        test::write_file(home / name, "#include \"convolution.kernel\"");
    return home;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const test::TemporaryFolder folder;
    static const test::fs::path home = make_home(folder);
    std::string text{reinterpret_cast<const char*>(data), size};
    // With these a problem could name any file on the machine. Division is left to the expressions' target.
    for (char& letter : text) letter = letter == '/' || letter == '\\' ? '*' : letter;
    test::write_file(home / "problem.json", text);
    try {
        const yoke::t1::Problem problem = yoke::t1::load_problem(home / "problem.json");
        if (problem.default_config) {
            static_cast<void>(problem.kernel.geometry.grid(with_config(problem.constants, *problem.default_config)));
        }
    } catch (const yoke::InvalidArgument&) {
        // Refusing is as good as answering.
    }
    return 0;
}
