// The one check of release 1.0's programs, which need nothing but Yoke.
#pragma once

#include <cstdio>

inline int failures = 0;

inline void check(bool holds, const char* what, int line) {
    if (holds) return;
    std::fprintf(stderr, "line %d: %s is false\n", line, what);
    ++failures;
}

#define CHECK(...) check(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __LINE__)
