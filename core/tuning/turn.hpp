#pragma once

#include "tuning/encoding.hpp"

namespace yoke::detail {

/// Waits until no other thread of this process is tuning the same problem for the same kind of device.
/// The second then finds the first one's trials in the store, rather than disturbing their timing.
class TuningTurn {
public:
    explicit TuningTurn(ProblemKey key);
    ~TuningTurn();
    TuningTurn(const TuningTurn&) = delete;
    TuningTurn& operator=(const TuningTurn&) = delete;

private:
    ProblemKey key_;
};

}  // namespace yoke::detail
