// Where times fall along a chart's edge, and which of them get a label.
#pragma once

#include <string>
#include <vector>

namespace yoke::tool {

/// Positions are percentages of an axis's length.
struct Tick {
    double position;
    std::string label;
};

/// The time that has passed since tuning began.
class ElapsedAxis {
public:
    explicit ElapsedAxis(double total_seconds);

    [[nodiscard]] double position(double seconds) const;
    [[nodiscard]] std::vector<Tick> ticks() const;

private:
    double total_;
};

/// Candidates' times. It is logarithmic, because the slowest can take a thousand times as long as the fastest.
class RuntimeAxis {
public:
    RuntimeAxis(double fastest, double slowest);

    [[nodiscard]] double position(double seconds) const;
    [[nodiscard]] std::vector<Tick> ticks() const;

private:
    double low_;
    double high_;
};

}  // namespace yoke::tool
