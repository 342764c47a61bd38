// A plugin for a later version of the interface.
#include "backend/plugin.hpp"

const yoke::backend::Plugin yoke_plugin{.abi = yoke::backend::abi + 1, .priority = 0, .enumerate = nullptr};
