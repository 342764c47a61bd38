#include "support/catch.hpp"
#include "support/system.hpp"
#include "t1/fill.hpp"
#include "t1/number.hpp"
#include "t1/problem.hpp"
#include "t1/validation.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace {

namespace t1 = yoke::t1;

struct SavedProblem {
    test::TemporaryFolder folder;
    std::string path = folder / "problem.json";
    std::string text = R"({
        "ConfigurationSpace": {
            "TuningParameters": [{"Name": "WIDTH", "Type": "int", "Values": "[8, 16, 32]", "Default": [16]},
                                 {"Name": "ITEMS", "Type": "uint", "Values": [1, "2", 2], "Default": "2"}],
            "Conditions": [{"Parameters": [], "Expression": "WIDTH * ITEMS < 64"}]},
        "Budget": {"Type": "ConfigurationFraction", "BudgetValue": "0.4"},
        "KernelSpecification": {
            "Language": "CUDA", "KernelName": "scale", "KernelFile": "scale.cu", "SharedMemory": null, "Unknown": 1,
            "LocalSize": {"X": "WIDTH"}, "GlobalSize": {"X": "8 // ITEMS", "Y": 3},
            "Arguments": [{"Name": "a", "Type": "float", "MemoryType": "Vector", "Size": "max(ITEMS) + 1",
                           "FillType": "Generator", "DataSource": "i / 2"}]}})";

    SavedProblem() { test::write_file(folder / "scale.cu", "#include \"scale.h\"\n"); }

    /// Loads the text with one part replaced.
    [[nodiscard]] t1::Problem load(const std::string& part = "", const std::string& replacement = "") const {
        test::write_file(path, std::string{text}.replace(text.find(part), part.size(), replacement));
        return t1::load_problem(path);
    }
};

yoke::Grid default_grid(const t1::Problem& problem) {
    return problem.kernel.geometry.grid(
        t1::with_config(problem.constants, problem.default_config.value_or(yoke::Config{})));
}

std::vector<float> first_values(const t1::Problem& problem) {
    const t1::KernelArgument& argument = problem.arguments.at(0);
    return yoke::HostArray<float>{t1::make_values(argument, argument.fill, problem.constants)}.to_vector();
}

bool accepts(t1::Reference::Method method, std::array<float, 2> actual) {
    std::array expected{-10.0F, 10.0F};
    const auto wrap = [](auto& values) { return yoke::HostArray<float>::borrow(values.data(), {2}); };
    return t1::output_with_reference(wrap(actual), wrap(expected), {.method = method, .threshold = 0.1})
        .accept(wrap(actual));
}

}  // namespace

TEST_CASE_METHOD(SavedProblem, "a problem file is read as people save it") {
    const t1::Problem problem = load("{", "\xef\xbb\xbf{\r\n");
    CHECK(problem.space.count() == 5);
    CHECK(problem.default_config == yoke::Config{{"WIDTH", 16}, {"ITEMS", 2}});
    CHECK(problem.search.budget == 2U);
    CHECK_FALSE(load("[16]", "32").default_config);
    test::fs::remove(folder / "scale.cu");
    CHECK(t1::load_space(path).count() == 5);
    CHECK_FAILS(Error, "KernelFile: there is no file 'scale.cu'", load());
}

TEST_CASE_METHOD(SavedProblem, "both dialects of problem file give the launch") {
    CHECK(default_grid(load()) == yoke::Grid{{64, 3}, {16}});
    CHECK(default_grid(load("CUDA", "OpenCL")) == yoke::Grid{{16, 3}, {16}});
    CHECK(default_grid(load(R"("Unknown": 1)", R"("ProblemSize": [100, 7], "GridDivX": ["WIDTH", "ITEMS"])")) ==
          yoke::Grid{{64, 7}, {16}});
}

TEST_CASE_METHOD(SavedProblem, "a problem file's arguments are filled repeatably") {
    CHECK(first_values(load()) == std::vector{0.0F, 0.5F, 1.0F});
    const t1::Problem random = load("Generator", "Random");
    CHECK(first_values(random) == first_values(random));
    CHECK(std::ranges::all_of(first_values(random), [](float value) { return value > 0 && value < 1; }));
    test::write_file(folder / "a.bin", std::string(8, '\0'));
    CHECK_FAILS(Error, "has 8 bytes, but the argument has 12",
                load(R"(Generator", "DataSource": "i / 2)", R"(BinaryRaw", "DataSource": "a.bin)"));
}

TEST_CASE_METHOD(SavedProblem, "a problem's fingerprint covers its arguments and headers") {
    const std::string original = load().fingerprint;
    CHECK(load("0.4", "0.8").fingerprint == original);
    CHECK(load("i / 2", "i").fingerprint != original);
    test::write_file(folder / "scale.h", "#include \"scale.h\"\n");
    CHECK(load().fingerprint != original);
}

TEST_CASE_METHOD(SavedProblem, "a fingerprint covers a header in angle brackets, or in a folder that an option adds") {
    test::write_file(folder / "scale.cu", "#include <deep/scale.h>\n");
    const std::string option = R"("CompilerOptions": ["-I)" + folder / "headers" + "\"]";
    test::write_file(folder / "headers/deep/scale.h", "one");
    const std::string original = load(R"("Unknown": 1)", option).fingerprint;
    test::write_file(folder / "headers/deep/scale.h", "two");
    CHECK(load(R"("Unknown": 1)", option).fingerprint != original);
}

TEST_CASE_METHOD(SavedProblem, "a misspelt key gets a warning, and another tool's key does not") {
    const auto warnings = [&](const std::string& part, const std::string& replacement) {
        static_cast<void>(load(part, replacement));
        std::string all;
        static_cast<void>(t1::load_problem(path, [&](const std::string& warning) { all += warning + '\n'; }));
        return all;
    };
    CHECK(warnings("", "").empty());
    CHECK(warnings("Conditions", "Conditons") ==
          path + ": ConfigurationSpace: the key 'Conditons' is ignored; is 'Conditions' meant?\n");
    CHECK_CONTAINS(warnings("Budget", "budget"), "is 'Budget' meant?");
    CHECK_CONTAINS(warnings("FillType", "FlilType"), "is 'FillType' meant?");
}

TEST_CASE_METHOD(SavedProblem, "a TypeSize of 1 on a built-in type means one of it") {
    CHECK(first_values(load(R"("Type": "float")", R"("Type": "float", "TypeSize": 1)")) == first_values(load()));
}

TEST_CASE_METHOD(SavedProblem, "a bad problem file gets its name, the key and the cause") {
    CHECK_FAILS(Error, path + ": KernelSpecification.Arguments[0].Size: division by zero", load("+ 1", "// 0"));
    CHECK_FAILS(Error, "LocalSize.X: the name 'W'", load(R"("X": "WIDTH")", R"("X": "W")"));
    CHECK_FAILS(Error, "Conditions[0].Expression: division by zero", load("< 64", "% (ITEMS - 1)"));
    CHECK_FAILS(Error, "TuningParameters[0].Values: 0.5 is not an integer", load("[8,", "[0.5,"));
    CHECK_FAILS(Error, "Language: is 'Vulkan'", load("CUDA", "Vulkan"));
    CHECK_FAILS(Error, "KernelName: is missing", load("KernelName", "Name"));
    CHECK_FAILS(Error, "not valid JSON", load("null", "nil"));
    CHECK_FAILS(Error, "nest at most", load("null", std::string(100'000, '[') + std::string(100'000, ']')));
    CHECK_FAILS(Error, "more than 1048576 bytes", load("", std::string(t1::max_problem_bytes, ' ')));
}

TEST_CASE_METHOD(SavedProblem, "a file's formulas share one limit on steps") {
    const auto with_arguments = [&](int count) {
        std::string arguments = R"("Arguments": [)";
        for (int i = 0; i < count; ++i) {
            arguments += R"json({"Type": "int", "MemoryType": "Vector", "Size": "len(range(100000))"},)json";
        }
        return load(R"("Arguments": [)", arguments);
    };
    CHECK(with_arguments(2).arguments.size() == 3);
    CHECK_FAILS(Error, "Size: evaluation takes more than the limit of 1000000 steps", with_arguments(5000));
}

TEST_CASE_METHOD(SavedProblem, "three lanes are padded on OpenCL, and refused in the portable dialect") {
    text.replace(text.find("float"), 5, "float3");
    CHECK(first_values(load()).size() == 9);
    CHECK(first_values(load("CUDA", "OpenCL")).size() == 12);
    CHECK_FAILS(Error, "Type: 'float3' is not portable", load("CUDA", "Yoke"));
}

TEST_CASE("validation passes no NaN, and no error on a negative reference") {
    using enum t1::Reference::Method;
    CHECK(accepts(side_by_side_relative, {-10.5F, 10.5F}));
    CHECK_FALSE(accepts(side_by_side_relative, {-12, 10}));
    CHECK_FALSE(accepts(side_by_side_relative, {NAN, 10}));
    CHECK(accepts(absolute_difference, {-10.04F, 10.04F}));
    CHECK_FALSE(accepts(absolute_difference, {-10.06F, 10.06F}));
    CHECK_FALSE(accepts(absolute_difference, {-10, NAN}));
}

TEST_CASE("numbers are stored in their argument's type") {
    std::array<std::byte, 2> bytes{};
    for (const double value : {0.0, -1.5, 65504.0, 0x1p-14, 0x1p-24}) {
        t1::store_number(yoke::dtype<yoke::Float16>, t1::Datum{value}, bytes.data());
        CHECK(t1::load_real(yoke::dtype<yoke::Float16>, bytes.data()) == value);
    }
    t1::store_number(yoke::dtype<yoke::Float16>, t1::Datum{1.0}, bytes.data());
    CHECK(bytes[1] == std::byte{0x3c});
    CHECK_FAILS(Error, "does not fit", t1::store_number(yoke::dtype<std::int8_t>, t1::Datum{128.0}, bytes.data()));
}
