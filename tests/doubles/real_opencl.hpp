// For a double that stands in front of the real driver.
#pragma once

#include <CL/cl.h>
#include <dlfcn.h>

#define REAL(function) reinterpret_cast<decltype(&function)>(dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #function))
