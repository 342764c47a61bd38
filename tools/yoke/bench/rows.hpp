// The benchmark's rows.
#pragma once

#include "bench/bench.hpp"

namespace yoke::tool::rows {

Measurements launch(Bench& bench);
Measurements warm_compile(Bench& bench);
Measurements allocate(Bench& bench);

Measurements upload(Bench& bench);
Measurements download(Bench& bench);
Measurements pinned(Bench& bench);
Measurements zero(Bench& bench);

Measurements column_to_host(Bench& bench);
Measurements column_on_device(Bench& bench);
Measurements block_on_device(Bench& bench);

Measurements mapped_update(Bench& bench);

Measurements transpose_f32(Bench& bench);
Measurements transpose_u8(Bench& bench);
Measurements transpose_c64(Bench& bench);
Measurements transpose_shapes(Bench& bench);

Measurements autotune(Bench& bench);

}  // namespace yoke::tool::rows
