# The reports, the self-test's parts and their host references are a library so that tests can link them.
file(GLOB parts CONFIGURE_DEPENDS yoke/report/*.cpp yoke/selftest/*.cpp)
add_library(yoke_command_parts STATIC ${parts} yoke/data.cpp yoke/rfi_reference.cpp)
target_include_directories(yoke_command_parts PUBLIC yoke)
target_compile_definitions(yoke_command_parts PUBLIC YOKE_VERSION="${PROJECT_VERSION}")
target_link_libraries(yoke_command_parts PUBLIC yoke::yoke fmt::fmt nlohmann_json::nlohmann_json)

file(GLOB subcommands CONFIGURE_DEPENDS yoke/bench/*.cpp yoke/tune/*.cpp)
add_executable(yoke_command ${subcommands} yoke/check.cpp yoke/db.cpp yoke/devices.cpp yoke/files.cpp yoke/main.cpp
                            yoke/process.cpp yoke/selftest.cpp)
set_target_properties(yoke_command PROPERTIES OUTPUT_NAME yoke)
target_link_libraries(yoke_command PRIVATE yoke_command_parts CLI11::CLI11 ${CMAKE_DL_LIBS})
# The baselines call the vendors' APIs themselves.
foreach(api IN ITEMS cuda opencl vkfft)
    target_link_libraries(yoke_command PRIVATE $<TARGET_NAME_IF_EXISTS:yoke_${api}_headers>)
endforeach()
yoke_compile_with_vkfft(yoke/bench/bare_vkfft.cpp)
set_source_files_properties(yoke/bench/bare_cuda.cpp yoke/bench/bare_opencl.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# The plain loop that is a CPU's baseline is optimised fully in any type of build.
set_source_files_properties(yoke/bench/array_rows.cpp yoke/bench/elementwise_rows.cpp yoke/bench/permute_rows.cpp
                            yoke/bench/reduction_rows.cpp yoke/bench/transpose_rows.cpp PROPERTIES COMPILE_OPTIONS -O3)

add_executable(search_bench search_bench/main.cpp)
target_link_libraries(search_bench PRIVATE yoke::yoke fmt::fmt)
