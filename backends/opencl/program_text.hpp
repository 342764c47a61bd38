// The one text that the driver compiles: the prelude, the defines and the user's source.
#pragma once

#include "backend/source.hpp"
#include "opencl/dialect.hpp"

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace yoke::opencl {

/// A kernel's or a parameter's name as the user wrote it. PoCL and the prelude rename some with macros.
std::string users_name(std::string name);

/// The source's own, and those that the dialect needs.
std::vector<std::string> flags_for(const backend::Source& source, bool can_round_division_correctly);

class ProgramText {
public:
    /// Throws Unsupported for a source that is not for OpenCL.
    ProgramText(const Dialect& dialect, const backend::Source& source);

    [[nodiscard]] std::string text() const { return preamble() + source_.text + '\n'; }

    /// Changes the text to remove errors that are OpenCL's fault rather than the source's, such as a clash between the
    /// user's function `dot` and the built-in one. Returns false if the log has none.
    bool adapt_to(std::string_view log);

    /// Puts the user's file name and lines into the log of NVIDIA's compiler, which ignores `#line`.
    [[nodiscard]] std::string with_users_lines(std::string_view log) const;

private:
    [[nodiscard]] std::string preamble() const;

    const Dialect& dialect_;
    const backend::Source& source_;
    bool vector_arguments_ = false;
    std::set<std::string> own_functions_;
};

}  // namespace yoke::opencl
