#include "report/report.hpp"

#include "json.hpp"
#include "support/catch.hpp"

using yoke::tool::format_seconds;
using yoke::tool::Json;
using Status = yoke::TuningTrial::Status;

namespace {

struct FinishedRun {
    std::string name = "blur";
    yoke::DeviceInfo device{.backend = "cuda",
                            .name = "Test GPU",
                            .platform = "CUDA",
                            .driver_version = "1.2",
                            .capabilities = {.native_language = yoke::Language::cuda}};
    yoke::TuningResult result{.check = yoke::TuningResult::Check::reference, .space_size = 640};

    void add(yoke::TuningTrial trial) {
        trial.finished_after = static_cast<double>(result.trials.size() + 1);
        result.trials.push_back(std::move(trial));
    }

    void works(const yoke::Config& config, double seconds) {
        add({.config = config, .seconds = seconds, .samples = {seconds}, .compile_seconds = 0.5});
        if (result.best.size() != 0 && seconds >= result.seconds) return;
        result.best = config;
        result.seconds = seconds;
    }

    void fails(const yoke::Config& config, Status status, const std::string& message) {
        add({.config = config, .status = status, .message = message});
    }

    [[nodiscard]] Json t4() const { return Json::parse(yoke::tool::t4_results({name, device, result})); }
    [[nodiscard]] std::string page() const { return yoke::tool::html_report({name, device, result}); }
};

bool lacks(const std::string& text, std::string_view part) {
    return text.find(part) == std::string::npos;
}

}  // namespace

TEST_CASE("a time has three significant digits, also where it rounds up") {
    CHECK(format_seconds(0) == "0 s");
    CHECK(format_seconds(450e-9) == "450 ns");
    CHECK(format_seconds(12.34e-6) == "12.3 us");
    CHECK(format_seconds(1.2e-3) == "1.20 ms");
    CHECK(format_seconds(9.999e-3) == "10.0 ms");
    CHECK(format_seconds(999.9e-6) == "1.00 ms");
    CHECK(format_seconds(4321) == "4321 s");
}

TEST_CASE_METHOD(FinishedRun, "T4 results keep the kinds of values, and give times in milliseconds") {
    works({{"BLOCK", 64}, {"SCALE", 0.5}, {"PAD", true}, {"TYPE", "float4"}}, 0.25);
    const Json document = t4();
    CHECK(document.at("metadata").at("timeunit") == "milliseconds");
    CHECK(document.at("metadata").at("compute_api") == "CUDA");
    CHECK(document.at("results") == Json::parse(R"([{
        "configuration": {"BLOCK": 64, "SCALE": 0.5, "PAD": true, "TYPE": "float4"},
        "times": {"compilation_time": 500, "compilation": 500, "framework": 250, "search_algorithm": 0,
                  "validation": 0, "runtimes": [250]},
        "invalidity": "correct",
        "correctness": 1,
        "measurements": [{"name": "time", "value": 250, "unit": "ms"}],
        "objectives": ["time"]}])"));
}

TEST_CASE_METHOD(FinishedRun, "T4 results name each kind of failure, and give it no time") {
    for (const auto& [status, invalidity] : {std::pair{Status::compile_failed, "compile"},
                                             {Status::launch_failed, "runtime"},
                                             {Status::wrong, "correctness"},
                                             {Status::crashed, "runtime"},
                                             {Status::timed_out, "timeout"}}) {
        fails({}, status, "bad \xff byte");
        const Json last = t4().at("results").back();
        CHECK(last.at("invalidity") == invalidity);
        CHECK(last.at("correctness") == 0);
        CHECK(last.at("configuration").is_object());
        CHECK(last.at("measurements").at(0).at("value").is_string());
        CHECK(last.at("message") == "bad \uFFFD byte");
    }
}

TEST_CASE_METHOD(FinishedRun, "the page sums up a run, and charts only the parameters that vary") {
    works({{"BLOCK", 128}, {"FIXED", 1}}, 8e-3);
    works({{"BLOCK", 32}, {"FIXED", 1}}, 3e-3);
    works({{"BLOCK", 64}, {"FIXED", 1}}, 1e-3);
    fails({{"BLOCK", 256}, {"FIXED", 1}}, Status::wrong, "element 3 differs");
    const std::string html = page();
    for (const char* part : {"BLOCK=64", "<b>1.00 ms", "<b>3.00×", "Test GPU", "checked against the reference",
                             "of 640 configurations", "<h3>BLOCK", "256: none of 1 worked", "wrong: 1 trial<"}) {
        CHECK_CONTAINS(html, part);
    }
    CHECK(html.find("32: best 3.00 ms") < html.find("128: best 8.00 ms"));
    for (const char* part : {"<h3>FIXED", "<script", "<link", "src=", "href=", "url("}) CHECK(lacks(html, part));
}

TEST_CASE_METHOD(FinishedRun, "the table shows the winner of the final round, however it ranked before") {
    for (int block = 1; block <= 40; ++block) works({{"BLOCK", block}}, block * 1e-3);
    result.best = {{"BLOCK", 30}};
    CHECK_CONTAINS(page(), "★ 30<td>30.0 ms");
}

TEST_CASE_METHOD(FinishedRun, "a run with no winner reports its failures, grouped by message") {
    CHECK(t4().at("results") == Json::array());
    CHECK_CONTAINS(page(), "no configuration worked");
    fails({{"BLOCK", 1}}, Status::compile_failed, "rare");
    for (const int block : {2, 3}) fails({{"BLOCK", block}}, Status::compile_failed, "log:\nerror: no tile\nend");
    const std::string html = page();
    CHECK_CONTAINS(html, "compile_failed: 3 trials");
    CHECK(html.find("<b>2×</b> error: no tile<") < html.find("<b>1×</b> rare"));
    CHECK(lacks(html, "<svg"));
}

TEST_CASE_METHOD(FinishedRun, "a single trial can be charted, even if it took no time") {
    works({{"BLOCK", 1}}, GENERATE(0.0, 1e-3));
    const std::string html = page();
    CHECK_CONTAINS(html, "M100.0 50.0h0");
    CHECK(lacks(html, "speed-up"));
}

TEST_CASE_METHOD(FinishedRun, "users' text stays text on the page") {
    const std::string markup = "<x>\"'&\xff";
    name = device.name = device.backend = device.platform = device.driver_version = markup;
    works({{markup, markup}}, 1e-3);
    works({{markup, "plain"}}, 2e-3);
    fails({{markup, markup + "2"}}, Status::crashed, markup);
    const std::string html = page();
    CHECK_CONTAINS(html, "&lt;x&gt;&quot;&#39;&amp;\uFFFD");
    for (const char* part : {"<x", "\"'", "\xff"}) CHECK(lacks(html, part));
}

TEST_CASE_METHOD(FinishedRun, "the page stays small for many trials, values and long messages") {
    for (int i = 0; i < 10'000; ++i) {
        const yoke::Config config{{"SERIAL", i}, {"BLOCK", i % 100}};
        if (i % 10 == 0) {
            fails(config, Status::compile_failed, std::to_string(i) + std::string(10'000, 'e'));
        } else {
            works(config, (1 + i * 7919 % 1000) * 1e-6);
        }
    }
    const std::string html = page();
    CHECK(html.size() < 200'000);
    CHECK_CONTAINS(html, "And 992 more trials");
}
