add_library(yoke_kernels OBJECT
    elementwise/expression.cpp elementwise/formula.cpp elementwise/formula_plan.cpp elementwise/number.cpp
    elementwise/promotion.cpp elementwise/statement.cpp elementwise/traversal.cpp
    fill.cpp
    percentile/percentile.cpp percentile/plans.cpp
    reduce/across.cpp reduce/along.cpp reduce/fold.cpp reduce/masked_sum.cpp reduce/reduce.cpp reduce/reduce_rows.cpp
    reduce/runs.cpp
    support/checks.cpp support/choices.cpp support/plan.cpp support/types.cpp
    transpose/tiling.cpp transpose/transpose.cpp)
target_include_directories(yoke_kernels PRIVATE . ../core ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(yoke_kernels PRIVATE fmt::fmt)
yoke_embed(yoke_kernels
    elementwise/elementwise.kernel elementwise/elementwise_math.kernel
    percentile/summary.kernel percentile/summary_select.kernel percentile/summary_sort.kernel
    percentile/summary_spread.kernel
    reduce/fold.kernel reduce/reduce_across.kernel reduce/reduce_along.kernel
    transpose/transpose.kernel transpose/transpose_cpu.kernel
    ../include/yoke/device/rank.h ../include/yoke/device/transpose.h)
