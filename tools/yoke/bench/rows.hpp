// The benchmark's rows.
#pragma once

#include "bench/bench.hpp"

namespace yoke::tool::rows {

Measurements launch(Bench& bench);
Measurements warm_compile(Bench& bench);
Measurements allocate(Bench& bench);
Measurements tuned_launch(Bench& bench);
Measurements replay(Bench& bench);
Measurements replay_chain(Bench& bench);
Measurements replay_branches(Bench& bench);
Measurements replay_shapes(Bench& bench);
Measurements record(Bench& bench);

Measurements upload(Bench& bench);
Measurements download(Bench& bench);
Measurements get_new(Bench& bench);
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

Measurements row_sum_square(Bench& bench);
Measurements row_sum_short(Bench& bench);
Measurements row_sum_long(Bench& bench);
Measurements masked_sum(Bench& bench);
Measurements sum_shapes(Bench& bench);
Measurements percentile5(Bench& bench);
Measurements percentile5_shapes(Bench& bench);

Measurements fused(Bench& bench);
Measurements fill(Bench& bench);
Measurements fused_shapes(Bench& bench);

Measurements permute(Bench& bench);
Measurements permute_shapes(Bench& bench);

Measurements sum_middle(Bench& bench);
Measurements sum_outer(Bench& bench);
Measurements variance(Bench& bench);
Measurements argmax(Bench& bench);
Measurements power(Bench& bench);
Measurements standardise(Bench& bench);
Measurements functions(Bench& bench);
Measurements beamform(Bench& bench);
Measurements array_shapes(Bench& bench);
Measurements small_sum(Bench& bench);
Measurements small_statement(Bench& bench);

Measurements scan(Bench& bench);
Measurements scan_rows(Bench& bench);
Measurements scan_columns(Bench& bench);
Measurements compress(Bench& bench);
Measurements histogram(Bench& bench);
Measurements sort(Bench& bench);
Measurements argsort(Bench& bench);
Measurements sort_small(Bench& bench);
Measurements sort_rows(Bench& bench);
Measurements median_row(Bench& bench);
Measurements top_k(Bench& bench);
Measurements take(Bench& bench);
Measurements uniform(Bench& bench);
Measurements normal(Bench& bench);
Measurements primitive_data(Bench& bench);
Measurements primitive_shapes(Bench& bench);

Measurements fft(Bench& bench);
Measurements rfi_flagger(Bench& bench);

Measurements autotune(Bench& bench);

}  // namespace yoke::tool::rows
