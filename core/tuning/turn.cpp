#include "tuning/turn.hpp"

#include "base/fail.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace yoke::detail {
namespace {

using Taken = std::pair<ProblemKey, std::thread::id>;

struct Turns {
    std::mutex mutex;
    std::condition_variable ended;
    std::vector<Taken> taken;
};

Turns& turns() {
    static auto* const instance = new Turns;
    return *instance;
}

}  // namespace

TuningTurn::TuningTurn(ProblemKey key) : key_{std::move(key)} {
    std::unique_lock lock{turns().mutex};
    const Taken mine{key_, std::this_thread::get_id()};
    if (std::ranges::count(turns().taken, mine) != 0) fail("{} cannot be tuned from within its own tuning", key_.name);
    turns().ended.wait(lock, [this] { return std::ranges::count(turns().taken, key_, &Taken::first) == 0; });
    turns().taken.push_back(mine);
}

TuningTurn::~TuningTurn() {
    const std::scoped_lock lock{turns().mutex};
    std::erase(turns().taken, Taken{key_, std::this_thread::get_id()});
    turns().ended.notify_all();
}

}  // namespace yoke::detail
