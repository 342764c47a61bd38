#pragma once

#include <yoke/error.hpp>

#include <cstdlib>
#include <filesystem>
#include <string>

namespace yoke::tool {

/// A new folder, which is removed with all that it holds.
class TemporaryFolder {
public:
    TemporaryFolder() : path_{std::filesystem::temp_directory_path() / "yoke-XXXXXX"} {
        if (mkdtemp(path_.data()) == nullptr) throw Error{"cannot make the folder " + path_};
    }
    ~TemporaryFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    [[nodiscard]] const std::string& path() const { return path_; }
    std::string operator/(const std::string& name) const { return path_ + "/" + name; }

private:
    std::string path_;
};

}  // namespace yoke::tool
