#include "cuda/standard_headers.hpp"

#include "backend/compiler.hpp"
#include "embedded/instructions_h.hpp"
#include "embedded/ptx_instructions_h.hpp"

#include <fmt/core.h>

namespace yoke::cuda {
namespace {

// Unless YOKE_INT64 says otherwise, the 64-bit types are those of the toolkit's own headers, which declare them again.
constexpr const char* stdint_h = R"(#ifndef YOKE_INT64
#define YOKE_INT64 long long
#endif
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef YOKE_INT64 int64_t;
typedef YOKE_INT64 intptr_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned int uint32_t;
typedef unsigned YOKE_INT64 uint64_t;
typedef unsigned YOKE_INT64 uintptr_t;
#ifndef INT8_MAX
#define INT8_MIN (-128)
#define INT8_MAX 127
#define UINT8_MAX 255
#define INT16_MIN (-32768)
#define INT16_MAX 32767
#define UINT16_MAX 65535
#define INT32_MIN (-2147483647 - 1)
#define INT32_MAX 2147483647
#define UINT32_MAX 4294967295u
#define INT64_MIN (-9223372036854775807LL - 1)
#define INT64_MAX 9223372036854775807LL
#define UINT64_MAX 18446744073709551615uLL
#endif
)";

constexpr const char* cstdint = R"(#pragma once
#include <stdint.h>
namespace std {
using ::int8_t; using ::int16_t; using ::int32_t; using ::int64_t; using ::intptr_t;
using ::uint8_t; using ::uint16_t; using ::uint32_t; using ::uint64_t; using ::uintptr_t;
using ::size_t;
}
)";

constexpr const char* limits_h = R"(
#ifndef INT_MAX
#define CHAR_BIT 8
#define SCHAR_MIN (-128)
#define SCHAR_MAX 127
#define UCHAR_MAX 255
#define SHRT_MIN (-32768)
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define INT_MIN (-2147483647 - 1)
#define INT_MAX 2147483647
#define UINT_MAX 4294967295u
#define LONG_MIN (-9223372036854775807L - 1)
#define LONG_MAX 9223372036854775807L
#define ULONG_MAX 18446744073709551615uL
#endif
)";

constexpr const char* float_h = R"(
#ifndef FLT_MAX
#define FLT_MIN 1.17549435e-38f
#define FLT_MAX 3.40282347e+38f
#define FLT_EPSILON 1.19209290e-7f
#define DBL_MIN 2.2250738585072014e-308
#define DBL_MAX 1.7976931348623157e+308
#define DBL_EPSILON 2.2204460492503131e-16
#endif
)";

constexpr const char* math_h = R"(
#ifndef INFINITY
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fc00000)
#endif
#define M_PI 3.14159265358979323846
)";

backend::Headers make_headers() {
    backend::Headers headers{{"stdint.h", stdint_h}, {"cstdint", cstdint},
                             {"limits.h", limits_h}, {"climits", "#include <limits.h>\n"},
                             {"float.h", float_h},   {"cfloat", "#include <float.h>\n"},
                             {"math.h", math_h}};
    // NVRTC has what these declare built in.
    for (const char* name : {"stddef.h", "stdio.h", "cstdio", "assert.h", "cassert"}) headers.insert({name, "\n"});
    // The toolkit has these in another namespace. They define the limits again, in other words: warning 47.
    for (const char* name : {"type_traits", "cstddef", "limits", "utility", "array", "tuple", "cmath", "complex"}) {
        headers.insert({name, fmt::format("#pragma once\n#pragma nv_diag_suppress 47\n#include <cuda/std/{}>\n"
                                          "#pragma nv_diag_default 47\n"
                                          "namespace std {{ using namespace ::cuda::std; }}\n",
                                          name)});
    }
    headers.insert({backend::instructions_header,
                    fmt::format("#pragma once\n{}{}", embedded::instructions_h, embedded::ptx_instructions_h)});
    return headers;
}

}  // namespace

const backend::Headers& standard_headers() {
    static const auto* const headers = new backend::Headers{make_headers()};
    return *headers;
}

std::string dialect_headers() {
    return std::string{float_h} + limits_h + math_h + stdint_h;
}

}  // namespace yoke::cuda
