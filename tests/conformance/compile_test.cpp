#include "conformance/fixture.hpp"
#include "support/system.hpp"

#include <future>

namespace {

constexpr auto answer = "\nKERNEL void answer(GLOBAL float* out) { *out = VALUE; }";

struct Compiling : OnDevice {
    test::TemporaryFolder folder;

    /// The VALUE that the text and the options define.
    [[nodiscard]] float value_of(const std::string& text, const yoke::CompileOptions& options) const {
        const auto out = poisoned<float>(1);
        queue.launch(context.compile(text + answer, options).kernel("answer"), {{1}, {1}}, out);
        return download(out)[0];
    }

    /// A place as this backend's compiler writes it.
    [[nodiscard]] std::string place(const std::string& file, int line) const {
        return file + (info.backend == "cuda" ? "(" + std::to_string(line) + ")" : ":" + std::to_string(line) + ":");
    }
};

}  // namespace

TEST_CASE_METHOD(Compiling, "defines and flags reach the compiler") {
    CHECK(value_of("\xEF\xBB\xBF// A byte-order mark, and CRLF\r\n",
                   {.defines = {{"VALUE", "TWICE(HALF)\n+ A + B + (unsigned int)x"},
                                {"TWICE(v)", "2 * (v)"},
                                {"HALF", 0.5F},
                                {"x", 1000}},
                    .flags = {"-DA=10 -D B=100"}}) == 1111);
    CHECK_FAILS(CompileError, "no-such-flag", context.compile("", {.flags = {"-no-such-flag"}}));
}

TEST_CASE_METHOD(Compiling, "headers come from memory and from folders, and a change is seen") {
    test::write_file(folder / "a folder/outer.h",
                     "#pragma once\n#include \"sub/inner.h\"\ntypedef struct { int x; } Once;");
    const yoke::CompileOptions options{
        .include_dirs = {folder / "a folder"},
        .includes = {{"held.h", "#ifndef HELD\n#define HELD 1\n#include <outer.h>\n#include \"held.h\"\n#endif"}}};
    const std::string text = "#include \"held.h\"\n#include <outer.h>\n#if 0\n#include \"absent.h\"\n#endif\n";
    for (const int inner : {10, 20}) {
        test::write_file(folder / "a folder/sub/inner.h", "#define VALUE HELD + " + std::to_string(inner));
        CHECK(value_of(text, options) == static_cast<float>(1 + inner));
    }
}

TEST_CASE_METHOD(Compiling, "a macro may name a header") {
    test::write_file(folder / "named.h", "#define VALUE 5\n");
    CHECK(value_of("#include HEADER", {.defines = {{"HEADER", "\"named.h\""}}, .include_dirs = {folder.path()}}) == 5);
}

TEST_CASE_METHOD(Compiling, "the working directory is not searched for headers") {
    test::write_file(folder / "stray.h", "#define VALUE 5\n");
    const test::fs::path previous = test::fs::current_path();
    test::fs::current_path(folder.path());
    CHECK_FAILS(CompileError, "stray.h", value_of("#include \"stray.h\"", {}));
    CHECK(value_of("#include \"stray.h\"", {.include_dirs = {"."}}) == 5);
    test::fs::current_path(previous);
}

TEST_CASE_METHOD(Compiling, "a compile error has the user's file names and lines") {
    test::write_file(folder / "disk.h", "\n\nDEVICE_FN int f() { return on_disk; }");
    const std::string source =
        "\n#include \"held.h\"\n#include \"disk.h\"\n\nKERNEL void k(GLOBAL int* p) { *p = in_main; }";
    std::string log;
    try {
        static_cast<void>(
            context.compile(source, {.name = "mine.kernel",
                                     .defines = {{"A", 1}},
                                     .include_dirs = {folder.path()},
                                     .includes = {{"held.h", "\nDEVICE_FN int g() { return in_memory; }"}}}));
    } catch (const yoke::CompileError& error) {
        log = error.log();
    }
    CHECK_CONTAINS(log, place("held.h", 2));
    CHECK_CONTAINS(log, place("disk.h", 3));
    CHECK_CONTAINS(log, place("mine.kernel", 5));
    CHECK_FAILS(CompileError, place("source", 6),
                context.compile("#if 0\n#include <a.h>\n#else\n#endif\n\n}", {.includes = {{"a.h", "\n\n\n\n"}}}));
}

TEST_CASE_METHOD(Compiling, "a missing kernel's error lists those there are") {
    CHECK_FAILS(InvalidArgument, "no kernel 'anwser'; it has answer",
                context.compile(answer, {.defines = {{"VALUE", 1}}}).kernel("anwser"));
}

TEST_CASE_METHOD(Compiling, "a program with no kernel compiles") {
    CHECK_FAILS(InvalidArgument, "no kernel 'answer'", context.compile("typedef int Nothing;").kernel("answer"));
}

TEST_CASE_METHOD(Compiling, "a new context runs what a destroyed one built, with the same checks") {
    for (int round = 0; round < 2; ++round) {
        context = yoke::Context{context.device()};
        queue = yoke::CommandQueue{context};
        const yoke::CompileOptions options{.defines = {{"VALUE", 77}}};
        CHECK(value_of("", options) == 77);
        CHECK_FAILS(InvalidArgument, "must be an array of float32",
                    queue.launch(context.compile(answer, options).kernel("answer"), {{1}, {1}}, poisoned<int>(1)));
    }
}

TEST_CASE_METHOD(Compiling, "a truncated or altered cache entry is rebuilt") {
    const test::ScopedVariable cache{"YOKE_CACHE_DIR", folder.path()};
    const yoke::CompileOptions options{.defines = {{"VALUE", 9}}};
    CHECK(value_of("", options) == 9);
    REQUIRE(test::files_in(folder).size() == 1);
    const test::fs::path entry = test::files_in(folder)[0];
    const std::string whole = test::read_file(entry);
    std::string altered = whole;
    altered[altered.size() / 2] ^= 1;
    for (const std::string& damaged : {whole.substr(0, whole.size() / 2), std::string{}, altered}) {
        test::write_file(entry, damaged);
        CHECK(value_of("", options) == 9);
        CHECK(test::read_file(entry) != damaged);
    }
}

TEST_CASE_METHOD(Compiling, "processes build one source at once, and a later one loads it", "[process]") {
    const auto run = [&] {
        const test::TemporaryFolder own;
        return test::run_scenario(
            "compile-and-run",
            {{"YOKE_CACHE_DIR", folder.path()}, {"POCL_CACHE_DIR", own.path()}, {"YOKE_LOG", "debug"}});
    };
    std::array<std::future<test::Outcome>, 3> racing;
    for (auto& process : racing) process = std::async(std::launch::async, run);
    for (auto& process : racing) CHECK(process.get().status == 0);
    CHECK(test::files_in(folder).size() == 1);
    const test::Outcome later = run();
    CHECK(later.status == 0);
    CHECK_CONTAINS(later.err, "loaded from the cache");
}

TEST_CASE_METHOD(Compiling, "a context builds a memoized kernel once") {
    int builds = 0;
    const auto build = [&] {
        ++builds;
        return context.compile(answer, {.defines = {{"VALUE", 1}}}).kernel("answer");
    };
    for (int i = 0; i < 2; ++i) CHECK(context.memoize("answer", build).info().name == "answer");
    CHECK(builds == 1);
    CHECK_FAILS(InvalidArgument, "only its own", yoke::Context{context.device()}.memoize("answer", build));
}
