add_executable(yoke_command
    yoke/data.cpp yoke/devices.cpp yoke/main.cpp yoke/progress.cpp yoke/tune_builtin.cpp
    yoke/bench/bare_cuda.cpp yoke/bench/bare_opencl.cpp yoke/bench/bench.cpp yoke/bench/compile_row.cpp
    yoke/bench/mapped_row.cpp yoke/bench/overhead_rows.cpp yoke/bench/region_rows.cpp yoke/bench/report.cpp
    yoke/bench/transfer_rows.cpp yoke/bench/transpose_rows.cpp)
set_target_properties(yoke_command PROPERTIES OUTPUT_NAME yoke)
target_include_directories(yoke_command PRIVATE yoke)
target_include_directories(yoke_command SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(yoke_command PRIVATE YOKE_VERSION="${PROJECT_VERSION}")
target_link_libraries(yoke_command PRIVATE yoke::yoke fmt::fmt nlohmann_json::nlohmann_json CLI11::CLI11
                      $<TARGET_NAME_IF_EXISTS:yoke_cuda_headers> ${CMAKE_DL_LIBS})
