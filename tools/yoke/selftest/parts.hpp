// The parts of `yoke selftest`. Each holds the device against plain loops on the host. A new built-in gets one here.
#pragma once

#include "selftest/trial.hpp"

#include <array>

namespace yoke::tool::selftest {

void check_copies(Trial& trial);
void check_reals(Trial& trial);
void check_integers(Trial& trial);
void check_atomics(Trial& trial);
void check_sub_groups(Trial& trial);
void check_statements(Trial& trial);
void check_transposes(Trial& trial);
void check_reductions(Trial& trial);
void check_percentiles(Trial& trial);
void check_primitives(Trial& trial);
void check_fft(Trial& trial);
void check_flagger(Trial& trial);

struct Part {
    const char* name;
    void (*check)(Trial&);
};

inline constexpr std::array parts{
    Part{"copies", check_copies},
    Part{"reals", check_reals},
    Part{"integers", check_integers},
    Part{"atomics", check_atomics},
    Part{"sub-groups", check_sub_groups},
    Part{"statements", check_statements},
    Part{"transposes", check_transposes},
    Part{"reductions", check_reductions},
    Part{"percentiles", check_percentiles},
    Part{"primitives", check_primitives},
    Part{"fft", check_fft},
    Part{"rfi-flagger", check_flagger},
};

}  // namespace yoke::tool::selftest
