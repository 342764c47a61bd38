// The process in which candidates run.
#pragma once

#include "commands.hpp"

#include <yoke/yoke.hpp>

namespace yoke::tool {

/// The worker writes a line here at each step: a Step, the fraction done, the number of finished trials, and a note.
inline constexpr int heartbeat_descriptor = 3;

enum class Step : char { compiling = 'c', running = 'r', done = 'd' };

/// The worker's exit status after the device has failed, which asks for a new worker.
inline constexpr int device_lost_status = 75;

/// Tunes with the command line's budget and seed, writes heartbeats, and prints the winner and the checks.
/// A `file` gives the metrics.
TuningResult run_tuning(const Context& context, TuningProblem problem, TuningOptions tuning, const TuneOptions& options,
                        const ProblemFile* file = nullptr);

void print_warning(const std::string& warning);

int tune_builtin(const TuneOptions& options);

}  // namespace yoke::tool
