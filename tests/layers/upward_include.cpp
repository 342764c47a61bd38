// The memory layer may include its own headers, but not those of the commands above it.
#include "runtime/memory/host_memory.hpp"

#include "runtime/command/command.hpp"
