// Files that are read whole, and written so that nobody sees half of one.
#pragma once

#include <yoke/api.hpp>

#include <cstddef>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace yoke::detail {

/// Throws Error, naming the file and the cause, as does everything here.
class InputFile {
public:
    explicit InputFile(const std::filesystem::path& path);
    ~InputFile();
    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;

    /// Empty for a pipe.
    [[nodiscard]] std::optional<std::size_t> size() const;

    /// Returns how many bytes it read: fewer than `bytes` only at the end of the file.
    std::size_t read(void* dest, std::size_t bytes);

private:
    std::string path_;
    int descriptor_;
};

/// Reads a regular file of at most `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// Writes the pieces to a temporary file beside `path`, then renames it. Devices and pipes are written in place.
void replace_file(const std::filesystem::path& path, std::initializer_list<std::string_view> pieces);

/// Whether this is one of `replace_file`'s temporary files, which a killed process leaves behind.
bool is_temporary_file(const std::filesystem::path& path);

/// `$variable/yoke`, else `$HOME/fallback/yoke`, as the XDG specification has it. Empty if neither is set.
std::filesystem::path xdg_folder(const char* variable, std::string_view fallback);

}  // namespace yoke::detail
