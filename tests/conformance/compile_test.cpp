#include "conformance/compiling.hpp"

#include <future>

using test::answer;

TEST_CASE_METHOD(Compiling, "defines and flags reach the compiler") {
    CHECK(value_of("\xEF\xBB\xBF// A byte-order mark, and CRLF\r\n",
                   {.defines = {{"VALUE", "TWICE(HALF)\n+ A + B + (unsigned int)x"},
                                {"TWICE(v)", "2 * (v)"},
                                {"HALF", 0.5F},
                                {"x", 1000}},
                    .flags = {"-DA=10 -D B=100"}}) == 1111);
    // The prelude has parameters of these names.
    CHECK(value_of("#ifdef p\n#error\n#endif\n#define VALUE T + value + a\n",
                   {.flags = {"-DT=20", "-Dvalue", "-Da=300", "-Dp", "-Up"}}) == 321);
    CHECK_FAILS(CompileError, "no-such-flag", context.compile("", {.flags = {"-no-such-flag"}}));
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
    CHECK_FAILS(InvalidArgument, "an empty function", context.memoize("question", {}));
}

TEST_CASE_METHOD(Compiling, "trim lets go of the built-ins' kernels, and keeps the user's", "[wide-groups]") {
    context = yoke::Context{context.device()};
    queue = yoke::CommandQueue{context};
    const auto values = upload(std::vector{1, 2, 4});
    const auto use_both = [&] {
        CHECK(yoke::reduce(queue, values, {"a | b", "0"}) == 7);
        return context.memoize("answer", [&] {
            return context.compile(answer, {.defines = {{"VALUE", 1}}}).kernel("answer");
        });
    };
    use_both();
    // Whatever is built from here on leaves an entry.
    const test::ScopedVariable cache{"YOKE_CACHE_DIR", folder.path()};
    use_both();
    CHECK(test::files_in(folder).empty());
    context.trim();
    use_both();
    CHECK(test::files_in(folder).size() == 1);
}
