# A built-in stands on the public API, layouts and the traversal.
set(headers_for_builtins base layout array/aliasing.hpp array/traversal runtime/command/elements.hpp
                         runtime/program/own_kernels.hpp)
set(builtins expression lines percentile random reduce rfi_flagger scan sort statement tally transpose)
yoke_add_layer(kernels FOLDERS support ${builtins} USES operation tuning HEADERS ${headers_for_builtins})

# The FFT is a command of its own, which a backend's library carries out.
yoke_add_layer(fft FOLDERS fft USES kernels HEADERS base layout backend runtime array/aliasing.hpp)

target_include_directories(yoke_layer_kernels PRIVATE .)
target_include_directories(yoke_layer_fft PRIVATE .)
list(TRANSFORM builtins APPEND /*.kernel)
file(GLOB device_code CONFIGURE_DEPENDS ${builtins} ${PROJECT_SOURCE_DIR}/include/yoke/device/*.h)
yoke_embed(yoke_layer_kernels ${device_code})
yoke_embed(yoke_layer_fft fft/mirror.kernel)
