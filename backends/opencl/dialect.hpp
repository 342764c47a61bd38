// The portable dialect, as one OpenCL compiler can be given it.
#pragma once

#include "backend/source.hpp"

#include <cstdint>
#include <string>

namespace yoke::opencl {

struct Dialect {
    /// Whose functions reach the other work-items of a sub-group. As in sub_groups.kernel.
    enum class SubGroups : std::uint8_t { none, ptx, amd, intel, khronos };

    int ptx = 0;                ///< The compute capability, such as 90, if the compiler takes inline PTX.
    bool device_fence = false;  ///< The driver's library has OpenCL 2.0's fence for a whole device.
    SubGroups sub_groups = SubGroups::none;
    int sub_group_size = 1;
    bool ballot = false;            ///< The library has cl_khr_subgroup_ballot.
    bool fragile_barriers = false;  ///< This and the next are for Quirks.
    bool plain_min_max = false;
    bool miscopies_structs = false;

    /// The text that goes before a source.
    [[nodiscard]] std::string prelude(bool asks_for_sub_groups) const;
};

const backend::Headers& standard_headers();

}  // namespace yoke::opencl
