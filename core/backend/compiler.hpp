#pragma once

#include "backend/interface.hpp"
#include "backend/source.hpp"

#include <yoke/offline.hpp>

#include <string>

namespace yoke::backend {

/// The one of the `standard_headers` that tells those of include/yoke/device which instructions the hardware has.
inline constexpr const char* instructions_header = "yoke/device/instructions.h";

/// What core must know of a compiler to write out a source's headers for it.
class Compiler : public Interface {
public:
    /// Headers that the compiler lacks. They are searched after the user's.
    [[nodiscard]] virtual Headers standard_headers() const { return {}; }

    /// Rewrites what the compiler would misread in a source or header of the portable dialect. Lines keep their
    /// numbers.
    [[nodiscard]] virtual std::string respell(std::string portable) const { return portable; }
};

/// For one architecture. It needs no device and no driver.
class OfflineCompiler : public Compiler {
public:
    /// `scratch` is an empty folder, which core removes afterwards.
    [[nodiscard]] virtual OfflineBuild compile(const Source& source, const std::string& scratch) const = 0;
};

}  // namespace yoke::backend
