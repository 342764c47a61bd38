#include "output.hpp"

#include "picture.hpp"

#include <yoke/npy.hpp>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <system_error>

namespace water {
namespace {

namespace fs = std::filesystem;

constexpr std::array names{"h.npy", "hu.npy", "hv.npy", "h.png"};

[[noreturn]] void fail_to_write(const fs::path& path, int reason) {
    throw std::system_error{reason, std::generic_category(), "cannot write to " + path.string()};
}

/// A hidden folder inside the output's, in which the files wait until all are whole.
class Draft {
public:
    explicit Draft(const fs::path& folder) : folder_{folder}, path_{folder / ".draft-XXXXXX"} {
        std::error_code error;
        for (const char* name : names) {
            if (fs::is_directory(folder / name, error)) fail_to_write(folder / name, EISDIR);
        }
        made_folder_ = fs::create_directory(folder, error);
        if (error) fail_to_write(folder, error == std::errc::file_exists ? ENOTDIR : error.value());
        if (mkdtemp(path_.data()) == nullptr) {
            const int reason = errno;
            if (made_folder_) fs::remove(folder, error);
            fail_to_write(folder, reason);
        }
    }

    ~Draft() {
        std::error_code ignored;
        fs::remove_all(path_, ignored);
        // This fails, as it should, once the folder has the results.
        if (made_folder_) fs::remove(folder_, ignored);
    }

    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;

    fs::path operator/(const char* name) const { return fs::path{path_} / name; }

    void publish() const {
        for (const char* name : names) fs::rename(*this / name, folder_ / name);
    }

private:
    fs::path folder_;
    std::string path_;
    bool made_folder_ = false;
};

}  // namespace

void require_writable(const fs::path& folder) {
    const Draft trial{folder};
}

void write_output(const fs::path& folder, const yoke::HostArray<float>& h, const yoke::HostArray<float>& hu,
                  const yoke::HostArray<float>& hv) {
    const Draft draft{folder};
    yoke::save_npy(draft / "h.npy", h);
    yoke::save_npy(draft / "hu.npy", hu);
    yoke::save_npy(draft / "hv.npy", hv);
    std::ofstream picture{draft / "h.png", std::ios::binary};
    picture << draw_png(h);
    picture.close();
    if (!picture) fail_to_write(folder / "h.png", errno);
    draft.publish();
}

}  // namespace water
