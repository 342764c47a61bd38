#include "support/system.hpp"
#include "unit/fixtures.hpp"

#include <algorithm>
#include <chrono>

namespace {

struct Cache : test::Deferred {
    test::TemporaryFolder folder;
    test::ScopedVariable location{"YOKE_CACHE_DIR", folder.path()};

    /// Whether the compile adds an entry.
    [[nodiscard]] bool misses(const std::string& source, const yoke::CompileOptions& options = {}) const {
        const std::size_t before = test::files_in(folder).size();
        static_cast<void>(context.compile(source, options));
        return test::files_in(folder).size() > before;
    }
};

}  // namespace

TEST_CASE_METHOD(Cache, "the key covers the source, the options and the device") {
    CHECK(misses("a"));
    CHECK(!misses("a"));
    CHECK(misses("b"));
    CHECK(misses("a", {.language = yoke::Language::cuda}));
    CHECK(misses("a", {.name = "other"}));
    CHECK(misses("a", {.defines = {{"N", 1}}}));
    CHECK(misses("a", {.defines = {{"N", 2}}}));
    CHECK(misses("a", {.flags = {"-x", "-y"}}));
    CHECK(!misses("a", {.flags = {"-x -y", ""}}));
    CHECK(misses("a", {.flags = {"-x-y"}}));
    context = yoke::Context{test::device_named("Slow Chip")};
    CHECK(misses("a"));
}

TEST_CASE_METHOD(Cache, "the key covers the driver") {
    for (const char* version : {"1", "2", "1"}) {
        test::run_scenario("compile-and-run", {{"YOKE_BACKEND", "deferred"}, {"DEFERRED_DRIVER_VERSION", version}});
    }
    CHECK(test::files_in(folder).size() == 2);
}

TEST_CASE_METHOD(Cache, "the key covers every header that is named, and no other") {
    const test::TemporaryFolder headers;
    test::write_file(headers / "b/outer.h", "  #  include \"sub/inner.h\" // nested\n");
    test::write_file(headers / "b/sub/inner.h", "1");
    const std::string source = "/*\n#include <absent.h>\n*/ char* s = \"/*\";\n#include <outer.h>\n";
    const yoke::CompileOptions options{.flags = {"-I", headers / "b"}, .include_dirs = {headers / "a"}};
    CHECK(misses(source, options));
    test::write_file(headers / "b/unused.h", "1");
    CHECK(!misses(source, options));
    test::write_file(headers / "b/sub/inner.h", "2");
    CHECK(misses(source, options));
    test::write_file(headers / "a/outer.h", "now found first");
    CHECK(misses(source, options));

    CHECK(misses("#include \"m.h\"", {.includes = {{"m.h", "1"}}}));
    CHECK(misses("#include \"m.h\"", {.includes = {{"m.h", "2"}}}));
}

TEST_CASE_METHOD(Cache, "a source whose headers cannot be followed is not cached") {
    CHECK(!misses("#include HEADER"));
    CHECK(!misses("#if __has_include(<a.h>)\n#endif"));
    CHECK(!misses("", {.flags = {"--pre-include=a.h"}}));
}

TEST_CASE_METHOD(Cache, "past its size the cache drops the least recently used, and only its own files") {
    const test::ScopedVariable size{"YOKE_CACHE_MIB", "1"};
    const auto source = [](char letter) { return std::string(300'000, letter); };
    test::write_file(folder / "notes.txt", source('n'));
    test::write_file(folder / ".yoke-killed-writer.tmp", "half");
    for (const char letter : {'a', 'b', 'c'}) CHECK(misses(source(letter)));
    for (const test::fs::path& file : test::files_in(folder)) {
        test::fs::last_write_time(file, test::fs::last_write_time(file) - std::chrono::hours{2});
    }
    CHECK(!misses(source('a')));
    for (const char letter : {'d', 'e'}) static_cast<void>(context.compile(source(letter)));

    std::string kept;
    for (const test::fs::path& file : test::files_in(folder)) {
        const std::string bytes = test::read_file(file);
        kept += bytes[bytes.size() / 2];
    }
    std::ranges::sort(kept);
    CHECK(kept == "aden");
}

TEST_CASE_METHOD(Cache, "YOKE_CACHE_MIB=0 turns the cache off, and nonsense is refused") {
    const test::ScopedVariable off{"YOKE_CACHE_MIB", "0"};
    CHECK(!misses("a"));
    const test::ScopedVariable bad{"YOKE_CACHE_MIB", "1GB"};
    CHECK_FAILS(InvalidArgument, "YOKE_CACHE_MIB is '1GB'", context.compile("a"));
}

TEST_CASE_METHOD(Cache, "without YOKE_CACHE_DIR the cache follows the XDG rules") {
    const test::ScopedVariable unset{"YOKE_CACHE_DIR", std::nullopt};
    const test::ScopedVariable home{"HOME", folder / "home"};
    for (const std::string& base : {folder / "xdg", std::string{"relative"}}) {
        const test::ScopedVariable xdg{"XDG_CACHE_HOME", base};
        CHECK(misses("a"));
    }
    CHECK(!test::fs::is_empty(folder / "xdg/yoke"));
    CHECK(!test::fs::is_empty(folder / "home/.cache/yoke"));
}

TEST_CASE_METHOD(Cache, "compiling works with no home, and with a cache that cannot be written") {
    test::write_file(folder / "file", "");
    for (const std::string& location_of_cache : {std::string{}, folder / "file/cache", std::string{"/proc/self"}}) {
        const test::ScopedVariable cache{"YOKE_CACHE_DIR", location_of_cache};
        const test::ScopedVariable home{"HOME", std::nullopt};
        const test::ScopedVariable xdg{"XDG_CACHE_HOME", std::nullopt};
        CHECK(context.compile("a").kernel("fill").info().name == "fill");
    }
}

TEST_CASE_METHOD(Cache, "compiling works when the disk is full") {
    // A limit on file size fails a write just as a full disk does. The scenario then fails for want of its kernel.
    const test::Outcome outcome =
        test::run({"sh", "-c", "(trap '' XFSZ; ulimit -f 0; exec \"$0\" compile-and-run) 2>&1 | cat",
                   test::built("bin/yoke_scenarios")},
                  {{"YOKE_BACKEND", "deferred"}, {"YOKE_LOG", "warn"}});
    CHECK_CONTAINS(outcome.out, "is not cached: cannot write");
    CHECK_CONTAINS(outcome.out, "the program has no kernel 'count'");
    CHECK(test::files_in(folder).empty());
}

TEST_CASE_METHOD(Cache, "bad options are refused") {
    CHECK_FAILS(InvalidArgument, "'A B' cannot be the name", context.compile("", {.defines = {{"A B", 1}}}));
    CHECK_FAILS(InvalidArgument, "backslash", context.compile("", {.defines = {{"A", "x\\"}}}));
    CHECK_FAILS(InvalidArgument, "NUL byte", context.compile(std::string_view{"a\0b", 3}));
    CHECK_FAILS(InvalidArgument, "pass the limit", context.compile(std::string((64U << 20U) + 1, ' ')));
}
