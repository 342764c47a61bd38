// A kernel's *early form*, which a graph may start while the kernel before it is still running.
//
// It is the same source, compiled again behind a wait for that kernel's results. The usual form cannot serve, as
// RESTRICT lets a compiler move loads ahead of such a wait.
#pragma once

#include "runtime/program/program_state.hpp"

namespace yoke::detail {

/// Compiles it at the first call. Null if the device cannot start kernels early, or this one would not be safe.
/// It lives as long as the kernel's program.
backend::Kernel* early_form_of(const Kernel& handle);

}  // namespace yoke::detail
