#include "tuning/turn.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <vector>

namespace yoke::inline v1::detail {
namespace {

struct Turns {
    std::mutex mutex;
    std::condition_variable ended;
    std::vector<ProblemKey> taken;
};

Turns& turns() {
    static auto* const instance = new Turns;
    return *instance;
}

}  // namespace

TuningTurn::TuningTurn(ProblemKey key) : key_{std::move(key)} {
    std::unique_lock lock{turns().mutex};
    turns().ended.wait(lock, [this] { return std::ranges::count(turns().taken, key_) == 0; });
    turns().taken.push_back(key_);
}

TuningTurn::~TuningTurn() {
    const std::scoped_lock lock{turns().mutex};
    std::erase(turns().taken, key_);
    turns().ended.notify_all();
}

}  // namespace yoke::inline v1::detail
