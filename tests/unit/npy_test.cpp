#include "support/catch.hpp"
#include "support/random.hpp"
#include "support/system.hpp"

#include <complex>

using namespace std::string_literals;

namespace {

struct NpyFile {
    test::TemporaryFolder folder;
    std::string path = folder / "array.npy";

    /// Lays a file out by hand, as the format's description has it.
    const std::string& write(const std::string& header, const std::string& data, char version = 1) const {
        const std::string length = static_cast<char>(header.size() + 1) + (version == 1 ? "\0"s : "\0\0\0"s);
        test::write_file(path, "\x93NUMPY"s + version + '\0' + length + header + '\n' + data);
        return path;
    }
};

}  // namespace

TEST_CASE_METHOD(NpyFile, "a saved file is byte for byte what NumPy writes") {
    std::vector<std::int16_t> values{1, 2, 3, 4, 5, -1};
    yoke::save_npy(path, yoke::HostArray<std::int16_t>::borrow(values.data(), {2, 3}));
    const std::string header = "{'descr': '<i2', 'fortran_order': False, 'shape': (2, 3), }";
    CHECK(test::read_file(path) ==
          "\x93NUMPY\1\0v\0"s + header + std::string(117 - header.size(), ' ') + "\n\1\0\2\0\3\0\4\0\5\0\xff\xff"s);
}

TEST_CASE_METHOD(NpyFile, "every dtype and rank survives a round trip") {
    test::Random random{1};
    for (const char* name : {"i8", "u16", "f16", "f32", "i64", "c64", "c128", "opaque12"}) {
        for (const yoke::Shape& shape : {yoke::Shape{}, {0}, {5}, {3, 0, 2}, {2, 1, 3, 1, 2, 1, 1, 3}}) {
            const yoke::Array array{yoke::DType::parse(name), shape};
            random.fill(array.buffer().host());
            yoke::save_npy(path, array);
            const yoke::Array loaded = yoke::load_npy(path);
            CHECK(loaded.shape() == shape);
            CHECK(loaded.dtype() == array.dtype());
            CHECK(std::ranges::equal(loaded.buffer().host(), array.buffer().host()));
        }
    }
}

TEST_CASE_METHOD(NpyFile, "a view is saved without what lies between its elements") {
    std::vector values{0, 1, 2, 3, 4, 5};
    const auto array = yoke::HostArray<int>::borrow(values.data(), {2, 3});
    yoke::save_npy(path, array.view(yoke::all, yoke::Slice{.step = -2}));
    CHECK(yoke::load_npy<int>(path).to_vector() == std::vector{2, 0, 5, 3});
    yoke::save_npy(path, array.view(1));
    CHECK(yoke::load_npy<int>(path).to_vector() == std::vector{3, 4, 5});
}

TEST_CASE_METHOD(NpyFile, "other writers' files are read") {
    using Bytes = std::vector<std::uint8_t>;
    write("{'descr': '|u1', 'fortran_order': True, 'shape': (2, 3), }", "\1\2\3\4\5\6");
    CHECK(yoke::load_npy<std::uint8_t>(path).to_vector() == Bytes{1, 3, 5, 2, 4, 6});
    write("{'descr': '>c8', 'fortran_order': False, 'shape': (), }", "\x3f\x80\0\0\xc0\0\0\0"s);
    CHECK(yoke::load_npy<std::complex<float>>(path)() == std::complex<float>{1, -2});
    write(R"({"shape":(2L,1L),"fortran_order":False,"descr":"u1"})", "\7\6", 2);
    CHECK(yoke::load_npy<std::uint8_t>(path).to_vector() == Bytes{7, 6});
    write("{'descr': '|b1', 'fortran_order': False, 'shape': (3,), }", "\0\1\x80"s, 3);
    CHECK(yoke::load_npy<bool>(path).to_vector() == std::vector{false, true, true});
}

TEST_CASE_METHOD(NpyFile, "a bad file gets its name and the cause") {
    const auto header = [](const std::string& descr, const std::string& shape) {
        return "{'descr': " + descr + ", 'fortran_order': False, 'shape': " + shape + ", }";
    };
    CHECK_FAILS(Error, "array.npy: No such file", yoke::load_npy(path));
    CHECK_FAILS(Error, "Is a directory", yoke::load_npy(folder.path()));
    CHECK_FAILS(Error, "array.npy: it is truncated", yoke::load_npy(write(header("'<f4'", "(2,)"), "1234567")));
    CHECK_FAILS(Error, "it is truncated", yoke::load_npy(write(header("'<f4'", "(1000000, 1000000)"), "")));
    CHECK_FAILS(Error, "overflows", yoke::load_npy(write(header("'<f4'", "(4294967296, 4294967296)"), "")));
    CHECK_FAILS(Error, "not a tuple of sizes", yoke::load_npy(write(header("'<f4'", "(-1,)"), "")));
    CHECK_FAILS(Error, "at most 8 axes", yoke::load_npy(write(header("'<f4'", "(1,1,1,1,1,1,1,1,1)"), "1234")));
    CHECK_FAILS(Error, "dtype '|O' is not supported", yoke::load_npy(write(header("'|O'", "(1,)"), "")));
    CHECK_FAILS(Error, "structured", yoke::load_npy(write(header("[('a', '<f4')]", "(1,)"), "")));
    CHECK_FAILS(Error, "lacks", yoke::load_npy(write("{'descr': '<f4'}", "")));
    CHECK_FAILS(Error, "version is 4", yoke::load_npy(write("{}", "", 4)));
    CHECK_FAILS(InvalidArgument, "dtype float32, not int32", yoke::load_npy<int>(write(header("'<f4'", "()"), "1234")));
    test::write_file(path, "1,2,3\n4,5,6\n");
    CHECK_FAILS(Error, "not a .npy file", yoke::load_npy(path));
}

TEST_CASE_METHOD(NpyFile, "a file that is cut anywhere is refused") {
    const std::string whole =
        test::read_file(write("{'descr': '<i2', 'fortran_order': False, 'shape': (2,), }", "1234"));
    for (std::size_t size = 0; size < whole.size(); ++size) {
        test::write_file(path, whole.substr(0, size));
        CHECK_FAILS(Error, "cannot read " + path, yoke::load_npy(path));
    }
}

TEST_CASE_METHOD(NpyFile, "a save that fails says why, and leaves nothing behind") {
    const yoke::HostArray<int> array{{0}};
    CHECK_FAILS(Error, "missing/a.npy: No such file", yoke::save_npy(folder / "missing/a.npy", array));
    CHECK_FAILS(Error, "No space left", yoke::save_npy("/dev/full", array));
    CHECK(test::files_in(folder).empty());
}
