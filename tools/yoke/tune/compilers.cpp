#include "tune/compilers.hpp"

#include "process.hpp"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <thread>

namespace yoke::tool {
namespace {

// A request is one message with the place of each value in its list. The answer is one too: a letter, and then any log.
constexpr int compiler_descriptor = 3;
constexpr char compiled = 'y';
constexpr char refused = 'n';
constexpr std::size_t longest_answer = 4096;

// Each holds a context, which takes some hundreds of megabytes on the device.
constexpr std::size_t most_compilers = 12;
constexpr std::size_t device_memory_for_each = std::size_t{2} << 30U;

using Request = std::vector<std::size_t>;

}  // namespace

std::size_t Compilers::wanted_for(const DeviceInfo& device) {
    const char* const cache = std::getenv("YOKE_CACHE_MIB");
    const bool has_cache = cache == nullptr || *cache == '\0' || std::atoll(cache) != 0;
    // A CPU's driver may keep a cache that is not safe between processes, as PoCL does.
    if (device.capabilities.native_language != Language::opencl || device.kind == DeviceKind::cpu || !has_cache)
        return 0;
    const std::size_t count = std::min({std::size_t{std::thread::hardware_concurrency()}, most_compilers,
                                        device.total_memory / device_memory_for_each});
    return count > 1 ? count : 0;
}

Compilers::Compilers(const std::string& problem_file, std::size_t count) {
    while (sockets_.size() != count) {
        std::array<int, 2> ends{};
        if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
            throw Error{"cannot talk to a compiler"};
        sockets_.push_back(ends[0]);
        processes_.push_back(start_self({"tune", "--worker", "--compiler", "--", problem_file}, {"YOKE_TRACE="},
                                        ends[1], compiler_descriptor));
        close(ends[1]);
    }
    idle_ = sockets_;
}

Compilers::~Compilers() {
    for (const int socket : sockets_) close(socket);
    for (const pid_t process : processes_) waitpid(process, nullptr, 0);
}

void Compilers::compile(const SearchSpace& space, const Config& config) {
    Request request;
    for (const auto& [name, values] : space.parameters())
        request.push_back(static_cast<std::size_t>(std::ranges::find(values, *config.find(name)) - values.begin()));

    std::unique_lock lock{mutex_};
    one_is_idle_.wait(lock, [&] { return !idle_.empty(); });
    const int socket = idle_.back();
    idle_.pop_back();
    lock.unlock();
    std::string answer(longest_answer, '\0');
    const bool sent = send(socket, request.data(), std::span{request}.size_bytes(), MSG_NOSIGNAL) > 0;
    answer.resize(
        static_cast<std::size_t>(std::max<ssize_t>(sent ? recv(socket, answer.data(), answer.size(), 0) : 0, 0)));
    lock.lock();
    // One that has died answers at once, so it goes last.
    idle_.insert(answer.empty() ? idle_.begin() : idle_.end(), socket);
    one_is_idle_.notify_one();
    if (answer.starts_with(refused)) throw Error{answer.substr(1)};
}

int serve_compiles(const Context& context, const ProblemFile& file, const SearchSpace& space) {
    Request request(space.parameters().size());
    while (recv(compiler_descriptor, request.data(), std::span{request}.size_bytes(), 0) > 0) {
        Config config;
        for (std::size_t i = 0; i != request.size(); ++i)
            config.set(space.parameters()[i].name, space.parameters()[i].values.at(request[i]));
        std::string answer{compiled};
        try {
            static_cast<void>(file.compile(context, config));
        } catch (const CompileError& error) {
            answer = refused + std::string{error.what()};
        } catch (const Error&) {
            answer = compiled;  // The worker will meet it too, if it is the candidate's fault.
        }
        if (send(compiler_descriptor, answer.data(), std::min(answer.size(), longest_answer), MSG_NOSIGNAL) < 0) break;
    }
    return 0;
}

}  // namespace yoke::tool
