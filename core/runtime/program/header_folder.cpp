#include "runtime/program/header_folder.hpp"

#include "base/fail.hpp"
#include "base/file.hpp"
#include "base/text.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <random>

namespace yoke::detail {
namespace {

namespace fs = std::filesystem;

// Headers in memory lie this deep, so that a name such as "../common.h" stays within the private folder.
constexpr std::string_view memory_folder = "memory/_/_/_/_/_/_/_";

fs::path absolute_folder(const std::string& folder) {
    return fs::absolute(folder.empty() ? "." : folder);
}

/// Drivers' own caches see the source and the flags, but not the headers, so both carry this.
std::string stamp_for(const HeaderScan& scan) {
    std::random_device random;
    return scan.sure ? scan.digest : fmt::format("{:08x}{:08x}{:08x}", random(), random(), random());
}

}  // namespace

HeaderFolder::HeaderFolder(const CompileRequest& request, const HeaderScan& scan, const backend::Compiler& compiler,
                           bool needed)
    : request_{request}, scan_{scan}, compiler_{compiler}, source_{request.source} {
    source_.cacheable = scan.sure;
    std::string failures;
    if (needed) {
        const std::string stamp = stamp_for(scan);
        source_.defines += fmt::format("#define YOKE_HEADERS_{}\n", stamp);
        // A container with a read-only root still has the last. OpenCL's flags cannot hold a space.
        for (const fs::path parent : {environment("TMPDIR"), std::string{"/tmp"}, std::string{"/dev/shm"}}) {
            if (!parent.is_absolute() || parent.string().find_first_of(" \t\n\"'\\") != std::string::npos) continue;
            try {
                create_in(parent, stamp);
                lay_out();
                break;
            } catch (const std::runtime_error& error) {
                remove();
                failures += fmt::format("; {}", error.what());
            }
        }
        if (root_.empty()) fail<Error>("the headers of {} need a temporary folder{}", source_.name, failures);
    }
    for (std::string* text : {&source_.defines, &source_.text}) *text = redirected(respelled(std::move(*text)));
    for (std::string& flag : source_.flags) {
        if (flag.starts_with("-D")) flag = respelled(std::move(flag));
    }
}

/// The name is not random, so that a driver's own cache sees the same flags next time.
void HeaderFolder::create_in(const fs::path& parent, const std::string& stamp) {
    for (int number = 0; root_.empty(); ++number) {
        const fs::path root = parent / fmt::format("yoke-{}-{}", stamp, number);
        if (mkdir(root.c_str(), 0700) == 0) {
            root_ = root;
        } else if (errno != EEXIST) {
            fail<Error>("cannot create {}: {}", root.string(), std::generic_category().message(errno));
        }
    }
}

void HeaderFolder::lay_out() {
    const fs::path memory = root_ / memory_folder;
    const std::string copies = root_ / "copies";
    source_.include_dirs = {memory};
    aliases_ = {{memory / "", ""}, {copies, ""}};
    fs::create_directory(empty_folder());

    // The compiler reads the user's own files, unless it would misread one. Then it gets copies of all, so that they
    // still find one another.
    const bool copies_files = std::ranges::any_of(
        scan_.on_disk, [&](const HeaderScan::File& file) { return respelled(file.text) != file.text; });
    copied_absolute_names_.clear();
    for (const fs::path name : scan_.names) {
        std::error_code absent;
        if (name.is_absolute() && (request_.headers.contains(name) || (copies_files && fs::exists(name, absent))))
            copied_absolute_names_.push_back(name);
    }
    const auto copy_of = [&](const fs::path& path) { return copies + path.lexically_normal().string(); };
    if (copies_files) {
        for (const auto& [path, text] : scan_.on_disk) write(copy_of(path), text);
    }
    for (const auto& [name, text] : request_.headers) {
        if (fs::path{name}.has_filename()) write(name.starts_with('/') ? fs::path{copy_of(name)} : memory / name, text);
    }

    // Each of the user's folders is reached through a link, whose path has no spaces.
    const auto add_folder = [&](const fs::path& target, const std::string& known_as) {
        const fs::path link = root_ / std::to_string(source_.include_dirs.size());
        fs::create_directory_symlink(target, link);
        source_.include_dirs.push_back(link);
        aliases_.emplace_back(link / "", fs::path{known_as} / "");
    };
    for (const std::string& folder : request_.folders) {
        if (copies_files) add_folder(copy_of(absolute_folder(folder)), folder);
        add_folder(absolute_folder(folder), folder);
    }
    source_.include_dirs.push_back(root_ / "standard");
    aliases_.emplace_back(root_ / "standard/", "");
    for (const auto& [name, text] : compiler_.standard_headers()) write(root_ / "standard" / name, text);
    // Programs rely on this one exception to the rule that the working directory is not searched.
    if (scan_.macro_names_header) add_folder("/proc/self/cwd", "");
}

void HeaderFolder::write(const fs::path& path, const std::string& text) const {
    const fs::path normal = path.lexically_normal();
    if (!normal.string().starts_with((root_ / "").string())) return;
    fs::create_directories(normal.parent_path());
    replace_file(normal, {redirected(respelled(text))});
}

std::string HeaderFolder::respelled(std::string text) const {
    text = without_byte_order_mark(std::move(text));
    return source_.language == Language::portable ? compiler_.respell(std::move(text)) : text;
}

/// No order of search leads from an absolute name to a copy, so the name itself must change.
std::string HeaderFolder::redirected(std::string text) const {
    for (const fs::path& name : copied_absolute_names_) {
        const std::string copy = (root_ / "copies").string() + name.lexically_normal().string();
        text = replace_all(text, fmt::format("\"{}\"", name.string()), fmt::format("\"{}\"", copy));
        text = replace_all(text, fmt::format("<{}>", name.string()), fmt::format("<{}>", copy));
    }
    return text;
}

std::string HeaderFolder::with_users_paths(std::string log) const {
    for (const auto& [here, known_as] : aliases_) log = replace_all(log, here, known_as);
    return log;
}

CompileError HeaderFolder::with_users_paths(const CompileError& error) const {
    const std::string message = error.what();
    return {message.substr(0, message.find(":\n")), with_users_paths(error.log())};
}

void HeaderFolder::remove() noexcept {
    std::error_code ignored;
    if (!root_.empty()) fs::remove_all(std::exchange(root_, {}), ignored);
}

}  // namespace yoke::detail
