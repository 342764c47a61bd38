// A fixture that compiles a source, and reads back the value that it defines.
#pragma once

#include "conformance/fixture.hpp"
#include "support/system.hpp"

namespace test {

inline constexpr const char* answer = "\nKERNEL void answer(GLOBAL float* out) { *out = VALUE; }";

struct Compiling : OnDevice {
    TemporaryFolder folder;

    /// The VALUE that the text and the options define.
    [[nodiscard]] float value_of(const std::string& text, const yoke::CompileOptions& options = {}) const {
        const auto out = poisoned<float>(1);
        queue.launch(context.compile(text + answer, options).kernel("answer"), {{1}, {1}}, out);
        return download(out)[0];
    }

    /// A place as this backend's compiler writes it.
    [[nodiscard]] std::string place(const std::string& file, int line) const {
        return file + (info.backend == "cuda" ? "(" + std::to_string(line) + ")" : ":" + std::to_string(line) + ":");
    }
};

}  // namespace test

using test::Compiling;
