// Python's objects as the arguments of a launch.
#pragma once

#include "conversions.hpp"

#include <vector>

namespace yoke::python {

/// It refers to the objects, so they must outlive it. Python's numbers are weak, and NumPy's keep their dtype.
class LaunchArguments {
public:
    explicit LaunchArguments(const nb::args& objects);
    LaunchArguments(const LaunchArguments&) = delete;
    LaunchArguments& operator=(const LaunchArguments&) = delete;

    [[nodiscard]] std::span<const Argument> list() const noexcept { return arguments_; }

private:
    Argument convert(nb::handle object);

    std::vector<Argument> arguments_;
    std::vector<Number> numbers_;  // It never grows past its first capacity, as the arguments point into it.
    std::vector<nb::bytes> typed_values_;
};

}  // namespace yoke::python
