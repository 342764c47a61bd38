#include "selftest/trial.hpp"

namespace yoke::tool::selftest {

void Trial::check(const std::string& name, const std::function<void()>& body) {
    try {
        body();
        ++passed_;
    } catch (const Unsupported& error) {
        skipped_.push_back(name + ": " + error.what());
    } catch (const std::exception& error) {
        failed_.push_back(name + ": " + error.what());
    }
}

void Trial::check_with_and_without_instructions(const std::string& name,
                                                const std::function<void(const CompileOptions&)>& body) {
    CompileOptions options{.name = "selftest", .sub_groups = true};
    check(name, [&] { body(options); });
    options.defines.insert({"YOKE_NO_INSTRUCTIONS", 1});
    check(name + ", in plain code", [&] { body(options); });
}

void Trial::need_float64() const {
    if (!device().capabilities.float64) throw Unsupported{"the device has no float64"};
}

}  // namespace yoke::tool::selftest
