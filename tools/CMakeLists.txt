# The problem files and the reports are a library, so that tests can link them.
add_library(yoke_tuning_files STATIC
    yoke/report/analysis.cpp yoke/report/axis.cpp yoke/report/charts.cpp yoke/report/escape.cpp yoke/report/html.cpp
    yoke/report/t4.cpp yoke/report/wording.cpp yoke/t1/arguments.cpp yoke/t1/bind.cpp yoke/t1/datum.cpp
    yoke/t1/expression.cpp yoke/t1/field.cpp yoke/t1/files.cpp yoke/t1/fill.cpp yoke/t1/formula.cpp
    yoke/t1/functions.cpp yoke/t1/geometry.cpp yoke/t1/lexer.cpp yoke/t1/number.cpp yoke/t1/operators.cpp
    yoke/t1/parser.cpp yoke/t1/problem.cpp yoke/t1/space.cpp yoke/t1/spelling.cpp yoke/t1/validation.cpp)
target_include_directories(yoke_tuning_files PUBLIC yoke)
target_compile_definitions(yoke_tuning_files PUBLIC YOKE_VERSION="${PROJECT_VERSION}")
target_link_libraries(yoke_tuning_files PUBLIC yoke::yoke fmt::fmt nlohmann_json::nlohmann_json PkgConfig::xxhash)

add_executable(yoke_command
    yoke/bench/autotune_row.cpp yoke/bench/bare_cuda.cpp yoke/bench/bare_opencl.cpp yoke/bench/bench.cpp
    yoke/bench/compile_row.cpp yoke/bench/elementwise_rows.cpp yoke/bench/fft_row.cpp yoke/bench/flagger_row.cpp
    yoke/bench/mapped_row.cpp yoke/bench/overhead_rows.cpp yoke/bench/reduction_rows.cpp yoke/bench/region_rows.cpp
    yoke/bench/replay_row.cpp yoke/bench/report.cpp yoke/bench/transfer_rows.cpp yoke/bench/transpose_rows.cpp
    yoke/data.cpp yoke/db.cpp yoke/devices.cpp yoke/files.cpp yoke/main.cpp yoke/process.cpp yoke/tune/builtin.cpp
    yoke/tune/progress.cpp yoke/tune/supervisor.cpp yoke/tune/worker.cpp)
# The plain loop that is a CPU's baseline is optimised fully in any type of build.
set_source_files_properties(yoke/bench/elementwise_rows.cpp yoke/bench/reduction_rows.cpp yoke/bench/transpose_rows.cpp
                            PROPERTIES COMPILE_OPTIONS -O3)
set_target_properties(yoke_command PROPERTIES OUTPUT_NAME yoke)
target_include_directories(yoke_command SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_link_libraries(yoke_command PRIVATE yoke_tuning_files rfi_flagging CLI11::CLI11 $<TARGET_NAME_IF_EXISTS:yoke_cuda_headers>
                      ${CMAKE_DL_LIBS})
if(TARGET yoke_vkfft_headers)
    target_sources(yoke_command PRIVATE yoke/bench/bare_vkfft.cpp)
    set_source_files_properties(yoke/bench/bare_vkfft.cpp PROPERTIES COMPILE_OPTIONS "${YOKE_VKFFT_OPTIONS}")
    target_link_libraries(yoke_command PRIVATE yoke_vkfft_headers)
endif()

add_executable(search_bench search_bench/main.cpp)
target_link_libraries(search_bench PRIVATE yoke::yoke fmt::fmt)
