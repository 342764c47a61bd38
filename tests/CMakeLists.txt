find_package(Catch2 REQUIRED)

# Catch2's macros take several times as long to optimise as the tests take to run.
add_compile_options($<$<NOT:$<CONFIG:Debug>>:-O1>)

# Stand-ins for drivers and plugins, away from the folder where the library looks by itself.
function(yoke_add_double name source)
    add_library(${name} MODULE doubles/${source})
    set_target_properties(${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/doubles)
    target_link_libraries(${name} PRIVATE yoke_backend_interface ${ARGN})
    # One function of a fake driver answers for many entry points, whatever their parameters.
    target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)
endfunction()

yoke_add_double(libyoke-backend-deferred deferred_backend.cpp)
yoke_add_double(libyoke-backend-future future_backend.cpp)
yoke_add_double(faulty-opencl faulty_opencl.cpp)
target_include_directories(faulty-opencl SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
yoke_add_double(refusing-opencl refusing_opencl.cpp)
target_include_directories(refusing-opencl SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
yoke_add_double(strict-opencl strict_opencl.cpp OpenCL::OpenCL ${CMAKE_DL_LIBS})
target_include_directories(strict-opencl PRIVATE .)
yoke_add_double(private-module ../support/private_module.cpp yoke::yoke)
add_executable(yoke_private_host support/private_host.cpp)
target_link_libraries(yoke_private_host PRIVATE ${CMAKE_DL_LIBS})
yoke_add_double(fake-vulkan fake_vulkan.cpp)
target_include_directories(fake-vulkan SYSTEM PRIVATE ${YOKE_VULKAN_INCLUDE_DIR})
target_link_options(fake-vulkan PRIVATE LINKER:-soname,libvulkan.so.1)
if(TARGET yoke_cuda_headers)
    yoke_add_double(fake-cuda fake_cuda.cpp yoke_cuda_headers)
    target_link_options(fake-cuda PRIVATE LINKER:-soname,libcuda.so.1)
endif()

add_library(yoke_test_support STATIC support/runner.cpp support/system.cpp support/trace.cpp)
target_include_directories(yoke_test_support PUBLIC . ../tools/yoke)
target_link_libraries(yoke_test_support PUBLIC yoke::yoke Catch2::Catch2 Threads::Threads ${CMAKE_DL_LIBS}
                      PRIVATE nlohmann_json::nlohmann_json)

include(Snippets.cmake)
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
yoke_extract_snippets(${CMAKE_CURRENT_BINARY_DIR}/manual PAGES ${pages}
                      USERS conformance/manual_test.cpp mpi/mpi_test.cpp support/readme.cpp)
target_include_directories(yoke_test_support PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/manual)
add_executable(yoke_readme support/readme.cpp)
target_link_libraries(yoke_readme PRIVATE yoke_test_support)
add_test(NAME readme COMMAND yoke_readme)
set_tests_properties(readme PROPERTIES ENVIRONMENT YOKE_CACHE_MIB=0)

add_executable(yoke_scenarios
    support/driver_scenarios.cpp support/scenarios.cpp support/strict_scenarios.cpp support/traced_scenarios.cpp
    support/tuning_scenarios.cpp)
target_link_libraries(yoke_scenarios PRIVATE yoke_test_support)

add_executable(yoke_unit_tests
    unit/cache_test.cpp unit/command_test.cpp unit/devices_test.cpp unit/dimension_test.cpp unit/drivers_test.cpp
    unit/elementwise_test.cpp unit/expression_test.cpp unit/fault_test.cpp unit/guard_test.cpp unit/lifetime_test.cpp
    unit/main.cpp unit/npy_test.cpp unit/nvrtc_test.cpp unit/overlap_test.cpp unit/pool_test.cpp
    unit/recording_test.cpp unit/report_test.cpp unit/search_test.cpp unit/sequence_test.cpp unit/slot_test.cpp
    unit/store_test.cpp unit/stored_data_test.cpp unit/surroundings_test.cpp unit/t1_test.cpp unit/trace_test.cpp
    unit/types_test.cpp unit/verdict_test.cpp unit/view_test.cpp unit/worker_test.cpp)
target_link_libraries(yoke_unit_tests PRIVATE yoke_test_support yoke_tuning_files SQLite::SQLite3)
# The search tests drive the strategy a step at a time, which the library does not export.
target_sources(yoke_unit_tests PRIVATE "$<FILTER:$<TARGET_OBJECTS:yoke_core>,INCLUDE,/search/(enum|feat|gauss|hist|learn|matrix|searcher)>")
target_sources(yoke_unit_tests PRIVATE "$<FILTER:$<TARGET_OBJECTS:yoke_core>,INCLUDE,/layout/>" ../backends/cuda/toolkit.cpp)
target_include_directories(yoke_unit_tests PRIVATE ../backends ../core)
yoke_embed(yoke_unit_tests fixtures/store_v1.sql fixtures/export_v1.jsonl)

add_executable(yoke_conformance
    conformance/adopted_test.cpp conformance/buffer_test.cpp conformance/compile_test.cpp conformance/copy_test.cpp
    conformance/device_headers_test.cpp conformance/dialect_functions_test.cpp conformance/dialect_test.cpp
    conformance/elementwise_layout_test.cpp conformance/elementwise_test.cpp conformance/fft_test.cpp
    conformance/fill_test.cpp conformance/guard_test.cpp conformance/halo_test.cpp conformance/host_visible_test.cpp
    conformance/include_test.cpp conformance/interop_test.cpp conformance/launch_test.cpp conformance/main.cpp
    conformance/manual_test.cpp conformance/native_test.cpp conformance/percentile_test.cpp conformance/queue_test.cpp
    conformance/recording_test.cpp conformance/reduce_test.cpp conformance/rfi_flagger_test.cpp
    conformance/sequence_test.cpp conformance/texture_test.cpp conformance/trace_test.cpp
    conformance/transpose_test.cpp conformance/tuning_test.cpp)
target_link_libraries(yoke_conformance PRIVATE yoke_test_support rfi_flagging)
# Its references are too slow to go unoptimised.
target_compile_options(yoke_conformance PRIVATE -O1)
# The copy tests ask the planner which path each case takes.
target_sources(yoke_conformance PRIVATE "$<FILTER:$<TARGET_OBJECTS:yoke_core>,INCLUDE,/(copy/(plan|region)|layout/overlap)>")
target_include_directories(yoke_conformance PRIVATE ../core)

add_executable(yoke_soak soak/footprint.cpp soak/main.cpp soak/worker.cpp)
target_link_libraries(yoke_soak PRIVATE yoke_test_support fmt::fmt)

if(TARGET yoke::mpi)
    add_subdirectory(mpi)
endif()

add_subdirectory(compat)
add_subdirectory(fuzz)

add_test(NAME conformance COMMAND yoke_conformance)
add_test(NAME conformance-coarse-svm COMMAND yoke_conformance [shared])
set_tests_properties(conformance-coarse-svm PROPERTIES ENVIRONMENT YOKE_OPENCL_SVM=coarse)
add_test(NAME conformance-guarded COMMAND yoke_conformance [simulated])
set_tests_properties(conformance-guarded PROPERTIES ENVIRONMENT YOKE_CHECK=1)
if(CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
    add_test(NAME conformance-threads COMMAND yoke_conformance [threads],[recording],[trace])
    set_tests_properties(conformance-threads PROPERTIES LABELS threads)
endif()
# Oclgrind sees races, overruns and missing flushes that PoCL hides. It is slow, so it gets the small tests.
find_program(YOKE_OCLGRIND oclgrind)
if(YOKE_OCLGRIND)
    # By default its compiler packs 16 bytes into one integer, which it then cannot simulate.
    add_test(NAME conformance-oclgrind
             COMMAND ${YOKE_OCLGRIND} --data-races --build-options -O1 $<TARGET_FILE:yoke_conformance> [simulated])
    set_tests_properties(conformance-oclgrind PROPERTIES ENVIRONMENT "YOKE_BACKEND=opencl;YOKE_POOL=off"
                         FAIL_REGULAR_EXPRESSION "data race;Invalid (read|write)")
endif()
add_test(NAME unit COMMAND yoke_unit_tests)
add_test(NAME soak COMMAND yoke_soak --operations 50000 --shared-device)
set_tests_properties(unit soak PROPERTIES LABELS threads)
add_test(NAME install
         COMMAND ${CMAKE_COMMAND} -DBUILD_DIR=${PROJECT_BINARY_DIR} -DGENERATOR=${CMAKE_GENERATOR}
                 -DCOMPILER=${CMAKE_CXX_COMPILER} -DFLAGS=${CMAKE_CXX_FLAGS} -P ${CMAKE_CURRENT_SOURCE_DIR}/install/check.cmake)
set_tests_properties(install PROPERTIES ENVIRONMENT "YOKE_CACHE_MIB=0;YOKE_TUNE_DB=${PROJECT_BINARY_DIR}/install-check/db")
