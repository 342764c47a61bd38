// Where a driver departs from the specification, or from the others. Only here is a driver known by its name.
#pragma once

#include "opencl/api.hpp"

#include <cstdint>

namespace yoke::opencl {

struct Quirks {
    // NVIDIA's.

    /// It answers 256 for every kernel, and runs any size for which there are enough registers.
    bool understates_work_group_size = false;
    /// OpenCL has no query for the number of work-groups, but the hardware takes only 65535 in y and z.
    bool short_grid = false;
    /// Its fill reaches four fifths of an H200's rate.
    bool slow_fill = false;
    /// Its fill and its rectangular copies cut offsets to 32 bits.
    bool narrow_offsets = false;
    /// Its UUID for the driver is not the one that its own Vulkan driver gives.
    bool uuid_differs_from_vulkans = false;
    /// It needs no hand-over of Vulkan's memory, and hangs at the context's end after one that it has not seen undone.
    bool hangs_after_hand_over = false;

    // PoCL's.

    /// With normalised coordinates it reads the wrong layer of a layered image.
    bool misreads_layers = false;
    /// Its shuffles are barriers of the whole work-group, so they give wrong values once sub-groups take different
    /// paths.
    bool sub_groups_in_lockstep = false;
    /// From version 7 it miscompiles a barrier within an `if`, and a branch straight after a loop that has barriers.
    bool fragile_barriers = false;
    /// From version 7 it computes some values again after a barrier rather than keep them, and gets them wrong.
    bool recomputes_wrongly = false;

    // Intel's, for CPUs.

    /// Its compiler for AVX-512 crashes on a sorting network of its own 32-bit min and max.
    bool crashes_on_min_max = false;
    /// A kernel that it cannot vectorise gets sub-groups of 1, whatever size it requires. Only the log says so.
    bool may_drop_sub_groups = false;

    // Mesa's rusticl.

    /// In 22.3, clFinish does not wait for commands that were flushed before it.
    bool finish_ignores_flushed = false;
    /// In 22.3, when a loop copies whole structs into an array, each element can get the last one.
    bool miscopies_structs = false;
    /// llvmpipe ends all a work-item's loops, with no error, once they have made this many rounds.
    std::int64_t loop_rounds = INT64_MAX;
};

Quirks quirks_of(const cl::Platform& platform, const cl::Device& device);

/// Sets what a driver reads only from the environment, unless the user has. Call it before compiling anything.
void configure_driver(const Quirks& quirks);

}  // namespace yoke::opencl
