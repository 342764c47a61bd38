// Guard mode's check of the indices that `take` and its kin are given.
#pragma once

#include "expression/node.hpp"

#include <yoke/queue.hpp>

namespace yoke::kernels {

/// Enqueues a kernel that guard mode reports if one of these is out of range. They are dense int64.
void report_bad_indices(const CommandQueue& queue, const Node::Indices& checked, const Array& indices);

}  // namespace yoke::kernels
