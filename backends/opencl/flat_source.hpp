// A source and its headers as one text. OpenCL has no dependable way to pass headers, and drivers' own caches miss
// changes to those on disk.
#pragma once

#include "backend/source.hpp"

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace yoke::opencl {

class FlatSource {
public:
    /// Throws InvalidArgument if headers nest more than 200 deep, or come to more than 64 MiB.
    FlatSource(std::string_view prelude, const backend::Source& source);

    [[nodiscard]] const std::string& text() const noexcept { return text_; }

    /// Puts the user's file names and lines into the log of NVIDIA's compiler, which ignores `#line`.
    [[nodiscard]] std::string translate(std::string_view log) const;

private:
    struct Origin {
        std::string name;
        std::size_t line = 0;
    };

    void append(std::string_view text);
    void continue_at(const std::string& name, std::size_t line);
    void append_lines(std::string_view text, const std::string& name, std::size_t line);
    void append_file(const backend::Source& source, std::size_t index);

    std::string text_;
    std::size_t next_line_ = 1;
    std::map<std::size_t, Origin> origins_;  // By the line of the flat text from which each holds.
    std::vector<std::size_t> open_files_;
};

}  // namespace yoke::opencl
