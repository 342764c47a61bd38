add_library(yoke_kernels OBJECT
    support/checks.cpp support/plan.cpp support/types.cpp
    transpose.cpp transpose_tiling.cpp)
target_include_directories(yoke_kernels PRIVATE . ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(yoke_kernels PRIVATE fmt::fmt)
yoke_embed(yoke_kernels transpose.kernel transpose_cpu.kernel)
