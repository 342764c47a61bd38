// Writing whole text files, and temporary folders. All throw Error, naming the file and the cause.
#pragma once

#include <string>

namespace yoke::tool {

/// If it fails, a regular file at `path` is as it was.
void write_text(const std::string& path, const std::string& text);

/// A new folder, which is removed with all that it holds.
class TemporaryFolder {
public:
    TemporaryFolder();
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    [[nodiscard]] const std::string& path() const { return path_; }

private:
    std::string path_;
};

}  // namespace yoke::tool
