// Tuning problems in the T1 format. Nothing here needs a device.
#pragma once

#include "t1/arguments.hpp"
#include "t1/captured.hpp"
#include "t1/formula.hpp"
#include "t1/geometry.hpp"
#include "t1/metrics.hpp"

#include <yoke/config.hpp>
#include <yoke/program.hpp>
#include <yoke/search.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace yoke::t1 {

/// A kernel, and how to compile and launch it.
struct KernelSource {
    std::string name{};
    std::filesystem::path file{};
    std::string text{};
    std::vector<std::string> compiler_options{};
    Geometry geometry{};
};

struct Problem {
    SearchSpace space{};                     ///< Its conditions may throw InvalidArgument, naming their key.
    std::optional<Config> default_config{};  ///< Only if it is in the space.
    SearchOptions search{};
    Language language = Language::portable;

    KernelSource kernel{};
    std::optional<KernelSource> reference_kernel{};
    Scope constants{};                  ///< ProblemSize, and the parameters that have one value.
    LocatedExpression shared_memory{};  ///< In bytes.
    std::vector<KernelArgument> arguments{};
    std::vector<Reference> references{};
    std::string fingerprint{};  ///< A hash of the kernel's section, and of the headers that its source includes.
    std::optional<Captured> captured{};
    Metrics metrics{};
};

/// Reads only the parameters and the conditions. Throws an Error that gives the file, the key and the cause.
SearchSpace load_space(const std::string& path, const Warn& warn = {});

/// Reads everything, with the kernel's source. Throws as `load_space` does.
Problem load_problem(const std::string& path, const Warn& warn = {});

}  // namespace yoke::t1
