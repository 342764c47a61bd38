// How a source finds its headers, and that no cache hides a change to one.
#include "conformance/compiling.hpp"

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

TEST_CASE_METHOD(Compiling, "a change to a header is seen however the header is named") {
    const std::string absolute = "#include \"" + folder / "value.h" + '"';
    test::write_file(folder / "sub/relay.h", "#include \"../value.h\"\n");
    const std::vector<std::string> spellings{"#include<value.h>",
                                             "  #  include /* why */ \"value.h\" // and why",
                                             "#inc\\\nlude \\\r\n\"value.h\"",
                                             "/* first */ #include \"./value.h\"",
                                             "#define NAME(x) #x\n#include NAME(value.h)",
                                             "#include \"sub/relay.h\"",
                                             absolute};
    const yoke::CompileOptions options{.include_dirs = {folder.path()}};
    for (const std::string& text : spellings) {
        CAPTURE(text);
        for (const float value : {1.0F, 2.0F}) {
            test::write_file(folder / "value.h", "#define VALUE " + std::to_string(value));
            CHECK(value_of(text, options) == value);
        }
    }
}

TEST_CASE_METHOD(Compiling, "a header that appears earlier in the search is taken") {
    const yoke::CompileOptions options{.flags = {"-I", folder / "second one"}, .include_dirs = {folder / "first"}};
    const char* const optional = "#if __has_include(<extra.h>)\n#define VALUE 4\n#else\n#define VALUE 3\n#endif";
    test::write_file(folder / "second one/value.h", "#define VALUE 1");
    CHECK(value_of("#include <value.h>", options) == 1);
    CHECK(value_of(optional, options) == 3);
    test::write_file(folder / "first/value.h", "#define VALUE 2");
    test::write_file(folder / "first/extra.h", "");
    CHECK(value_of("#include <value.h>", options) == 2);
    CHECK(value_of(optional, options) == 4);
}

TEST_CASE_METHOD(Compiling, "a quoted header is looked for beside the one that includes it") {
    for (const char* library : {"a", "b"}) {
        test::write_file(folder / library + "/main.h", "#include \"detail.h\"\n");
        test::write_file(folder / library + "/detail.h", *library == 'a' ? "#define A 1\n" : "#define B 20\n");
    }
    const char* const text = "#include <a/main.h>\n#include <b/main.h>\n#define VALUE A + B";
    CHECK(value_of(text, {.include_dirs = {folder.path()}}) == 21);
    CHECK(value_of(text, {.includes = {{"a/main.h", "#include \"detail.h\""},
                                       {"a/detail.h", "#define A 3"},
                                       {"b/main.h", "#include \"detail.h\""},
                                       {"b/detail.h", "#define B 40"}}}) == 43);
}

TEST_CASE_METHOD(Compiling, "the preprocessor decides what is included, and how often") {
    const std::map<std::string, std::string> headers{
        {"once.h", "#  pragma   once\ntypedef struct { int x; } Once;"},
        {"again.h", "/*\n#pragma once\n*/\n+ 1"},
        {"self.h", "#ifndef INNER\n#define INNER\n#include \"self.h\"\n#else\n+ 10\n#endif"},
        {"poison.h", "#error this is only named in a comment"}};
    const char* const text =
        "#include \"once.h\"\n#include \"./once.h\"\n/*\n#include \"poison.h\"\n*/\n"
        "DEVICE_FN int total(void) { return 0\n#include \"again.h\"\n#include \"again.h\"\n#include \"self.h\"\n; }\n"
        "#define VALUE total()";
    CHECK(value_of(text, {.includes = {headers.begin(), headers.end()}}) == 12);
    for (const auto& [name, contents] : headers) test::write_file(folder / name, contents);
    CHECK(value_of(text, {.include_dirs = {folder.path()}}) == 12);
}

TEST_CASE_METHOD(Compiling, "a header on disk is read as a source is") {
    test::write_file(folder / "outer.h", "#include \"saved.h\"\n");
    test::write_file(folder / "saved.h", "\xEF\xBB\xBF#define VALUE sizeof(long long) + sizeof(1LL)\r\n");
    CHECK(value_of("#include <outer.h>", {.include_dirs = {folder.path()}}) == 16);
}

TEST_CASE_METHOD(Compiling, "a file in the working directory does not hide a header") {
    test::write_file(folder / "value.h", "#define VALUE 1\n");
    test::write_file(folder / "headers/value.h", "#define VALUE 2\n");
    const test::fs::path previous = test::fs::current_path();
    test::fs::current_path(folder.path());
    CHECK(value_of("#include \"value.h\"", {.include_dirs = {"headers"}}) == 2);
    CHECK(value_of("#include \"value.h\"", {.includes = {{"value.h", "#define VALUE 3"}}}) == 3);
    test::fs::current_path(previous);
}

TEST_CASE_METHOD(Compiling, "plain includes are cached, others are not, and neither leaves a file behind") {
    const test::TemporaryFolder entries;
    const test::TemporaryFolder scratch;
    const test::ScopedVariable cache{"YOKE_CACHE_DIR", entries.path()};
    const test::ScopedVariable temporary{"TMPDIR", scratch.path()};
    test::write_file(folder / "value.h", "#define VALUE 6\n");
    CHECK(value_of("#define NAME <value.h>\n#include NAME", {.include_dirs = {folder.path()}}) == 6);
    CHECK(test::files_in(entries).empty());
    CHECK(value_of("#include <value.h>", {.include_dirs = {folder.path()}}) == 6);
    CHECK(test::files_in(entries).size() == 1);
    CHECK(test::fs::is_empty(scratch.path()));
}
