// The names that the dialect's headers add, and real sub-groups.
#include "conformance/compiling.hpp"
#include "selftest/parts.hpp"

#include <numeric>

namespace {

namespace selftest = yoke::tool::selftest;

struct SelfTesting : OnDevice {
    void passes(void (*part)(selftest::Trial&)) const {
        selftest::Trial trial{context};
        part(trial);
        CHECK(trial.failed() == std::vector<std::string>{});
        CHECK(trial.passed() != 0);
        for (const std::string& skipped : trial.skipped()) WARN("skipped " << skipped);
    }
};

}  // namespace

TEST_CASE_METHOD(SelfTesting, "math.h's functions keep their bounds") {
    passes(selftest::check_reals);
}

TEST_CASE_METHOD(SelfTesting, "bits.h and the saturating casts are exact, with and without the hardware's instructions",
                 "[widened-comparison]") {
    passes(selftest::check_integers);
}

TEST_CASE_METHOD(SelfTesting, "atomic.h's functions lose no update") {
    passes(selftest::check_atomics);
}

TEST_CASE_METHOD(SelfTesting, "sub_group.h's functions are right where sub-groups take different paths",
                 "[sub-groups]") {
    passes(selftest::check_sub_groups);
}

TEST_CASE_METHOD(Compiling, "a kernel has real sub-groups if it asks for them", "[sub-groups]") {
    const int size = info.capabilities.sub_group_size;
    CHECK(value_of("#define VALUE SUB_GROUP_SIZE", {.sub_groups = true}) == static_cast<float>(size));
    CHECK(value_of("#define VALUE SUB_GROUP_SIZE") == (info.platform.starts_with("NVIDIA") ? 32 : 1));
    if (info.platform.starts_with("NVIDIA") || info.platform.starts_with("Intel")) CHECK(size >= 4);
    if (const char* chosen = std::getenv("YOKE_OPENCL_SUB_GROUP_SIZE")) CHECK(std::to_string(size) == chosen);
}

TEST_CASE_METHOD(Compiling, "YOKE_ATOMICS64 says what the capability does") {
    CHECK(value_of("#ifdef YOKE_ATOMICS64\n#define VALUE 1\n#else\n#define VALUE 0\n#endif") ==
          (info.capabilities.atomics64 ? 1 : 0));
}

TEST_CASE_METHOD(Compiling, "static_assert stops a compile with its message") {
    const std::string source = "#include <yoke/device/assert.h>\nstatic_assert(VALUE == 4, \"four of them\");";
    CHECK(value_of(source, {.defines = {{"VALUE", 4}}}) == 4);
    CHECK_FAILS(CompileError, "four of them", value_of(source, {.defines = {{"VALUE", 5}}}));
}

TEST_CASE_METHOD(Compiling, "a source that includes none of those headers keeps their names for itself") {
    const std::string source = R"(
        #define RANK_GROUP 1
        #include <yoke/device/rank.h>
        DEVICE_FN int clamp(int x) { return x + 1; }
        DEVICE_FN int dot4(int x) { return x + 10; }
        DEVICE_FN int sub_group_any(int x, int y) { return x + y; }
        #define fast_exp(x) (x + 1000)
        #define VALUE clamp(0) + dot4(0) + sub_group_any(0, 100) + fast_exp(0) + rotate_left)";
    CHECK(value_of(source, {.defines = {{"rotate_left", 10000}}}) == 11111);
}

TEST_CASE_METHOD(Compiling, "compile_file looks for headers beside the file, and names it in messages") {
    test::write_file(
        folder / "my kernels/main.kernel",
        std::string{"\xEF\xBB\xBF#include \"value.h\"\r\n// CR alone\rKERNEL void other(int x) {}"} + test::answer);
    test::write_file(folder / "my kernels/value.h", "#define VALUE 7");
    test::write_file(folder / "elsewhere/value.h", "#define VALUE 8");
    const std::string file = folder / "my kernels/main.kernel";
    const yoke::Program program = context.compile_file(file, {.include_dirs = {folder / "elsewhere"}});
    CHECK(program.kernel_names() == std::vector<std::string>{"answer", "other"});
    const auto out = poisoned<float>(1);
    queue.launch(program.kernel("answer"), {{1}, {1}}, out);
    CHECK(download(out)[0] == 7);

    test::write_file(file, "\n\nwrong x;");
    CHECK_FAILS(CompileError, place(file, 3), context.compile_file(file));
    CHECK_FAILS(CompileError, place("mine", 3), context.compile_file(file, {.name = "mine"}));
    CHECK_FAILS(Error, "absent.kernel: No such file", context.compile_file(folder / "absent.kernel"));
    CHECK_FAILS(Error, "not a regular file", context.compile_file(folder.path()));
}

DEVICE_TEST("a kernel gets the sub-groups that it asks for, or does not compile", "[dialect]") {
    // Some compilers give up on a loop with two ways in.
    const auto compile = [&] {
        return context
            .compile(R"(
            KERNEL void swap(GLOBAL uint* x, int rounds) {
                uint value = x[get_global_id(0)];
                if (value % 2 != 0) goto odd;
                while (--rounds > 0) {
                    value += x[64 + rounds];
                odd:
                    value ^= x[64 + rounds];
                }
                x[get_global_id(0)] = sub_group_shuffle_xor(value, SUB_GROUP_SIZE - 1);
            })",
                     {.sub_groups = true})
            .kernel("swap");
    };
    if (const std::string refusal = test::message_of<yoke::CompileError>(compile); refusal.starts_with("cannot")) {
        CHECK_CONTAINS(refusal, "could not vectorise it");
        return;
    }
    std::vector<std::uint32_t> values(70);
    std::iota(values.begin(), values.begin() + 64, 0);
    const auto x = upload(values);
    const yoke::Kernel kernel = compile();
    queue.launch(kernel, {{64}, {group_for(kernel)}}, x, 5);
    CHECK(std::cmp_equal(download(x)[0], info.capabilities.sub_group_size - 1));
}
