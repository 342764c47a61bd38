// Scans, sorts and the like, each ready to be timed once it has been held against the host.
#pragma once

#include "bench/input.hpp"

namespace yoke::tool::primitives {

struct Job {
    std::string name;
    std::size_t bytes;  ///< Each that is read or written, once.
    std::function<void()> enqueue;
    std::function<void()> standard;  ///< The same by the standard library, on one thread.
};

using Floats = Input<float>;

// Each job refers to its input. Where no axis is given, it works along the last.
Job scan(Bench& bench, const Floats& x, int axis);
Job compress(Bench& bench, const Floats& x);
Job histogram(Bench& bench, const Floats& x);
Job sort(Bench& bench, const Floats& x);
Job argsort(Bench& bench, const Floats& x);
Job median(Bench& bench, const Floats& x);
Job top_k(Bench& bench, const Floats& x, std::int64_t k);
Job take(Bench& bench, const Floats& x);
Job draw(Bench& bench, std::size_t count, bool normal);

}  // namespace yoke::tool::primitives
