// Giving a compiler its headers.
//
// NVRTC and OpenCL each have a way to pass headers in memory, but neither finds them as it finds files. So for the
// length of a compile they are files, in a private folder.
#pragma once

#include "backend/compiler.hpp"
#include "runtime/program/header_scan.hpp"
#include "runtime/program/source.hpp"

#include <yoke/error.hpp>

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace yoke::detail {

class HeaderFolder {
public:
    /// Writes nothing unless it is `needed`. Throws Error if there is no temporary folder to write in.
    HeaderFolder(const CompileRequest& request, const HeaderScan& scan, const backend::Compiler& compiler, bool needed);
    ~HeaderFolder() { remove(); }
    HeaderFolder(const HeaderFolder&) = delete;
    HeaderFolder& operator=(const HeaderFolder&) = delete;

    /// What to compile.
    [[nodiscard]] const backend::Source& source() const noexcept { return source_; }

    /// A folder in which no header will be found.
    [[nodiscard]] std::filesystem::path empty_folder() const { return root_ / "empty"; }

    /// Puts the user's own names for files and folders back into a compiler's log.
    [[nodiscard]] std::string with_users_paths(std::string log) const;
    [[nodiscard]] CompileError with_users_paths(const CompileError& error) const;

private:
    void create_in(const std::filesystem::path& parent, const std::string& stamp);
    void lay_out();
    void remove() noexcept;
    void write(const std::filesystem::path& path, const std::string& text) const;
    [[nodiscard]] std::string respelled(std::string text) const;
    [[nodiscard]] std::string redirected(std::string text) const;

    const CompileRequest& request_;
    const HeaderScan& scan_;
    const backend::Compiler& compiler_;
    backend::Source source_;
    std::filesystem::path root_;
    std::vector<std::filesystem::path> copied_absolute_names_;
    std::vector<std::pair<std::string, std::string>> aliases_;  // A path here, and what the user knows it as.
};

}  // namespace yoke::detail
