#pragma once

#include <dlfcn.h>

#include <initializer_list>

namespace test {

/// Calls a function of a library that the backend has loaded, and returns its status.
template <typename... Arguments>
int call(std::initializer_list<const char*> libraries, const char* name, Arguments... arguments) {
    for (const char* library : libraries) {
        if (void* handle = dlopen(library, RTLD_NOW | RTLD_NOLOAD)) {
            return reinterpret_cast<int (*)(Arguments...)>(dlsym(handle, name))(arguments...);
        }
    }
    return -1;
}

}  // namespace test
