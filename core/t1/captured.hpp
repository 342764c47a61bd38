// Yoke's own keys in a file that YOKE_CAPTURE wrote. They hold what a TunedKernel has in C++.
#pragma once

#include "t1/arguments.hpp"
#include "t1/field.hpp"

#include <yoke/autotune.hpp>
#include <yoke/launch.hpp>

#include <map>
#include <memory>
#include <optional>

namespace yoke::t1 {

/// How a kernel sees one of its vectors.
struct CapturedView {
    /// Throws InvalidArgument if it reaches outside the buffer.
    [[nodiscard]] Array over(const Buffer& buffer) const;

    std::string place;
    DType dtype;
    detail::Layout layout;
    bool is_view = false;                       ///< Whether it goes to a VIEW, and not to a pointer.
    std::optional<std::size_t> same_buffer_as;  ///< An earlier vector's position.
};

struct Captured {
    /// For a configuration of the space.
    [[nodiscard]] Grid grid(const Config& config) const;

    Config key;
    std::string source_hash;
    bool sub_groups = false;
    std::optional<Tolerance> tolerance;
    std::map<std::size_t, CapturedView> views;  ///< By the argument's position.

    struct Launches;
    std::shared_ptr<const Launches> launches;
};

/// Narrows the space to the configurations that a captured file lists. It leaves any other file's as it is.
void keep_captured_launches(const Field& kernel, SearchSpace& space);

/// Empty unless the file is a captured one. Throws InvalidArgument.
std::optional<Captured> read_captured(const Field& kernel, const SearchSpace& space,
                                      const std::vector<KernelArgument>& arguments);

}  // namespace yoke::t1
