// What each part of `yoke selftest` works with: a queue, random data, and a tally of its checks.
#pragma once

#include "data.hpp"

#include <yoke/yoke.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

namespace yoke::tool::selftest {

class Trial {
public:
    explicit Trial(const Context& context) : queue_{context} {}

    [[nodiscard]] const CommandQueue& queue() const noexcept { return queue_; }
    [[nodiscard]] Context context() const { return queue_.context(); }
    [[nodiscard]] const DeviceInfo& device() const { return context().device().info(); }

    /// The check fails if `body` throws, and is skipped if what it throws is Unsupported.
    void check(const std::string& name, const std::function<void()>& body);

    /// Runs a check with the hardware's instructions, and again with the plain code that stands in for them.
    void check_with_and_without_instructions(const std::string& name,
                                             const std::function<void(const CompileOptions&)>& body);

    [[nodiscard]] int passed() const noexcept { return passed_; }
    [[nodiscard]] const std::vector<std::string>& skipped() const noexcept { return skipped_; }
    [[nodiscard]] const std::vector<std::string>& failed() const noexcept { return failed_; }

    template <typename T>
    [[nodiscard]] DeviceArray<T> upload(const HostArray<T>& values) const {
        return DeviceArray<T>::copy_of(queue_, values);
    }

    template <typename T>
    [[nodiscard]] DeviceArray<T> poisoned(const Shape& shape) const {
        DeviceArray<T> array{context(), shape};
        poison(queue_, array);
        return array;
    }

    /// Throws Unsupported unless the device has double precision.
    void need_float64() const;

private:
    CommandQueue queue_;
    int passed_ = 0;
    std::vector<std::string> skipped_;
    std::vector<std::string> failed_;
};

template <typename T>
HostArray<T> random_values(const Shape& shape) {
    return HostArray<T>{random_array(dtype<T>, shape)};
}

/// Fails the check, with a message that says what came and what should have.
template <typename... Values>
void require(bool right, fmt::format_string<Values...> format, Values&&... values) {
    if (!right) throw Error{fmt::format(format, std::forward<Values>(values)...)};
}

template <typename T>
void require_equal(const std::vector<T>& got, const std::vector<T>& expected) {
    const auto wrong = std::ranges::mismatch(got, expected).in1;
    require(got == expected, "element {} of {} is wrong", wrong - got.begin(), expected.size());
}

}  // namespace yoke::tool::selftest
