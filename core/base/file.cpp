#include "base/file.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <system_error>

namespace yoke::detail {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_on_file(std::string_view verb, const std::string& path, int error) {
    fail<Error>("cannot {} {}: {}", verb, path, std::generic_category().message(error));
}

/// Closes the descriptor, and returns the first error number, or 0.
int write_and_close(int descriptor, std::initializer_list<std::string_view> pieces) {
    int error = 0;
    for (std::string_view rest : pieces) {
        while (!rest.empty() && error == 0) {
            const ssize_t written = ::write(descriptor, rest.data(), rest.size());
            if (written >= 0) {
                rest.remove_prefix(static_cast<std::size_t>(written));
            } else if (errno != EINTR) {
                error = errno;
            }
        }
    }
    if (::close(descriptor) != 0 && error == 0) error = errno;
    return error;
}

}  // namespace

InputFile::InputFile(const fs::path& path) : path_{path}, descriptor_{::open(path.c_str(), O_RDONLY | O_CLOEXEC)} {
    if (descriptor_ < 0) fail_on_file("read", path_, errno);
}

InputFile::~InputFile() {
    ::close(descriptor_);
}

std::optional<std::size_t> InputFile::size() const {
    struct stat status {};
    if (::fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    return static_cast<std::size_t>(status.st_size);
}

std::size_t InputFile::read(void* dest, std::size_t bytes) {
    std::size_t done = 0;
    while (done < bytes) {
        const ssize_t count = ::read(descriptor_, static_cast<char*>(dest) + done, bytes - done);
        if (count == 0) break;
        if (count > 0) {
            done += static_cast<std::size_t>(count);
        } else if (errno != EINTR) {
            fail_on_file("read", path_, errno);
        }
    }
    return done;
}

std::string read_file(const fs::path& path, std::size_t max_bytes) {
    InputFile file{path};
    const std::optional<std::size_t> size = file.size();
    if (!size) fail<Error>("cannot read {}: it is not a regular file", path.string());
    if (*size > max_bytes) {
        fail<Error>("cannot read {}: it has {} bytes, and the limit is {}", path.string(), *size, max_bytes);
    }
    std::string text(*size, '\0');
    text.resize(file.read(text.data(), text.size()));
    return text;
}

void replace_file(const fs::path& path, std::initializer_list<std::string_view> pieces) {
    struct stat old {};
    const bool exists = ::stat(path.c_str(), &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        const int descriptor = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
        const int error = descriptor < 0 ? errno : write_and_close(descriptor, pieces);
        if (error != 0) fail_on_file("write", path, error);
        return;
    }

    // A symbolic link stays, and the file that it points to is replaced.
    std::error_code unresolved;
    fs::path target = exists ? fs::canonical(path, unresolved) : path;
    if (unresolved) target = path;
    std::random_device random;
    const fs::path temporary = target.parent_path() / fmt::format(".yoke-{:08x}{:08x}.tmp", random(), random());
    const int descriptor = ::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0) fail_on_file("write", path, errno);
    if (exists) ::fchmod(descriptor, old.st_mode & 0777U);
    int error = write_and_close(descriptor, pieces);
    if (error == 0 && ::rename(temporary.c_str(), target.c_str()) != 0) error = errno;
    if (error != 0) {
        ::unlink(temporary.c_str());
        fail_on_file("write", path, error);
    }
}

bool is_temporary_file(const fs::path& path) {
    return path.filename().string().starts_with(".yoke-") && path.extension() == ".tmp";
}

fs::path xdg_folder(const char* variable, std::string_view fallback) {
    if (const fs::path base = environment(variable); base.is_absolute()) return base / "yoke";
    if (const fs::path home = environment("HOME"); home.is_absolute()) return home / fallback / "yoke";
    return {};
}

}  // namespace yoke::detail
