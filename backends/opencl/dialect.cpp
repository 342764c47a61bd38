#include "opencl/dialect.hpp"

#include "backend/compiler.hpp"
#include "embedded/instructions_h.hpp"
#include "embedded/prelude_kernel.hpp"
#include "embedded/ptx_instructions_h.hpp"
#include "embedded/sub_groups_kernel.hpp"

#include <fmt/core.h>

namespace yoke::opencl {

std::string Dialect::prelude(bool asks_for_sub_groups) const {
    // Programs rely on having NVIDIA's without asking, and on a size of 1 elsewhere.
    const bool real = asks_for_sub_groups || sub_groups == SubGroups::ptx;
    return fmt::format(
        "#define YOKE_PTX {}\n#define YOKE_DEVICE_FENCE {:d}\n#define YOKE_SUB_GROUPS {}\n#define SUB_GROUP_SIZE {}\n"
        "#define YOKE_KHRONOS_BALLOT {:d}\n#define YOKE_FRAGILE_BARRIERS {:d}\n#define YOKE_PLAIN_MIN_MAX {:d}\n"
        "#define YOKE_MISCOPIES_STRUCTS {:d}\n{}{}",
        ptx, device_fence, static_cast<int>(real ? sub_groups : SubGroups::none), real ? sub_group_size : 1, ballot,
        fragile_barriers, plain_min_max, miscopies_structs, embedded::prelude_kernel, embedded::sub_groups_kernel);
}

const backend::Headers& standard_headers() {
    static const auto* const headers =
        new backend::Headers{{backend::instructions_header, fmt::format("#pragma once\n{}{}", embedded::instructions_h,
                                                                        embedded::ptx_instructions_h)}};
    return *headers;
}

}  // namespace yoke::opencl
