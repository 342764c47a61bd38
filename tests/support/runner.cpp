#include "support/runner.hpp"

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
#define TEST_INFO(test) (test).getTestCaseInfo()
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#define TEST_INFO(test) (test)
#endif

#include <iostream>

namespace test {

int run_tests(int argc, const char* const* argv, const std::map<std::string, bool>& available) {
    Catch::Session session;
    if (const int status = session.applyCommandLine(argc, argv); status != 0) return status;
    Catch::ConfigData config = session.configData();

    int skipped = 0;
    for (const auto& test : Catch::getRegistryHub().getTestCaseRegistry().getAllTests()) {
        for (const auto& [tag, met] : available) {
            if (met || TEST_INFO(test).tagsAsString().find(tag) == std::string::npos) continue;
            std::cout << "skipped, as it needs " << tag << ": " << TEST_INFO(test).name << '\n';
            ++skipped;
            break;
        }
    }
    std::string exclusions;
    for (const auto& [tag, met] : available) exclusions += met ? "" : "~" + tag;
    // A comma starts a filter of its own, which needs the exclusions too.
    for (std::string& filter : config.testsOrTags) {
        for (std::size_t at = filter.find(','); at != std::string::npos;
             at = filter.find(',', at + exclusions.size() + 1))
            filter.insert(at, exclusions);
    }
    if (!exclusions.empty()) config.testsOrTags.push_back(exclusions);
    session.useConfigData(config);
    const int status = session.run();
    std::cout << skipped << " skipped" << std::endl;
    return status;
}

}  // namespace test
