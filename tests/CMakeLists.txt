find_package(Catch2 REQUIRED)

# Catch2's macros take several times as long to optimise as the tests take to run.
add_compile_options($<$<NOT:$<CONFIG:Debug>>:-O1>)

add_subdirectory(doubles)

add_library(yoke_test_support STATIC support/built_in_steps.cpp support/runner.cpp support/system.cpp support/trace.cpp)
target_include_directories(yoke_test_support PUBLIC . ../tools/yoke)
target_link_libraries(yoke_test_support PUBLIC yoke::yoke Catch2::Catch2 Threads::Threads ${CMAKE_DL_LIBS}
                      PRIVATE nlohmann_json::nlohmann_json)

include(Snippets.cmake)
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
yoke_extract_snippets(${CMAKE_CURRENT_BINARY_DIR}/manual PAGES ${pages}
                      USERS conformance/manual_test.cpp conformance/problem_file_test.cpp mpi/mpi_test.cpp support/readme.cpp
                            support/tutorial.cpp)
target_include_directories(yoke_test_support PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/manual)
add_executable(yoke_readme support/readme.cpp)
target_link_libraries(yoke_readme PRIVATE yoke_test_support)
add_test(NAME readme COMMAND yoke_readme)
add_executable(yoke_tutorial support/tutorial.cpp)
target_link_libraries(yoke_tutorial PRIVATE yoke_test_support)
add_test(NAME tutorial COMMAND yoke_tutorial)
set_tests_properties(readme tutorial PROPERTIES ENVIRONMENT "YOKE_CACHE_MIB=0;YOKE_TUNE_DB=${CMAKE_CURRENT_BINARY_DIR}/tuning.db")

add_executable(yoke_scenarios
    support/driver_scenarios.cpp support/scenarios.cpp support/strict_scenarios.cpp support/traced_scenarios.cpp
    support/tuning_scenarios.cpp)
target_link_libraries(yoke_scenarios PRIVATE yoke_test_support)

add_executable(yoke_private_host support/private_host.cpp)
target_link_libraries(yoke_private_host PRIVATE ${CMAKE_DL_LIBS})

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.cpp)
add_executable(yoke_unit_tests ${unit_tests} ../backends/cuda/toolkit.cpp ../core/runtime/command/recording/ordering.cpp)
# Some tests reach into layers that need no device, and that the library does not export.
target_link_libraries(yoke_unit_tests PRIVATE yoke_test_support yoke_command_parts SQLite::SQLite3
                      yoke_layer_base yoke_layer_layout yoke_layer_search yoke_layer_t1)
target_include_directories(yoke_unit_tests PRIVATE ../backends ../core)
yoke_embed(yoke_unit_tests fixtures/store_v1.sql fixtures/export_v1.jsonl)

# The copy tests ask the planner which path each case takes.
file(GLOB conformance_tests CONFIGURE_DEPENDS conformance/*.cpp)
add_executable(yoke_conformance ${conformance_tests} ../core/array/copy/plan.cpp)
target_link_libraries(yoke_conformance PRIVATE yoke_test_support yoke_command_parts yoke_layer_base yoke_layer_layout)
target_include_directories(yoke_conformance PRIVATE ../core)
# Its references are too slow to go unoptimised.
target_compile_options(yoke_conformance PRIVATE -O1)

add_executable(yoke_soak soak/footprint.cpp soak/main.cpp soak/worker.cpp)
target_link_libraries(yoke_soak PRIVATE yoke_test_support fmt::fmt)

if(TARGET yoke::mpi)
    add_subdirectory(mpi)
endif()

add_subdirectory(compat)
add_subdirectory(fuzz)
if(NOT CMAKE_CXX_FLAGS MATCHES sanitize)
    add_subdirectory(layers)
endif()

# tools/test.sh runs the tests that are labelled `slow` only with --full.
add_test(NAME conformance COMMAND yoke_conformance ~[thorough]~[sort]~[fft])
# By its name this joins the shorter half of tools/test.sh.
add_test(NAME sorts-and-ffts COMMAND yoke_conformance [sort]~[thorough],[fft]~[thorough])
add_test(NAME conformance-thorough COMMAND yoke_conformance [thorough])
set_tests_properties(conformance-thorough PROPERTIES LABELS slow)
# Some drivers count a compiler's warnings on the program's standard error, so the built-ins must cause none.
set_tests_properties(conformance sorts-and-ffts conformance-thorough
                     PROPERTIES FAIL_REGULAR_EXPRESSION "[0-9] warnings? generated")
add_test(NAME conformance-coarse-svm COMMAND yoke_conformance [shared])
set_tests_properties(conformance-coarse-svm PROPERTIES ENVIRONMENT YOKE_OPENCL_SVM=coarse)
add_test(NAME conformance-guarded COMMAND yoke_conformance [simulated])
set_tests_properties(conformance-guarded PROPERTIES ENVIRONMENT YOKE_CHECK=1)
# A work-group that waited for one that had not started would hang here.
add_test(NAME conformance-one-thread COMMAND yoke_conformance [chain])
set_tests_properties(conformance-one-thread PROPERTIES ENVIRONMENT POCL_MAX_PTHREAD_COUNT=1 TIMEOUT 900)
if(TARGET libyoke-backend-shuffling)
    set(shuffling YOKE_BACKEND=shuffling YOKE_BACKEND_PATH=${PROJECT_BINARY_DIR}/doubles/shuffling)
    add_test(NAME conformance-shuffled COMMAND yoke_conformance [recording]~[thorough])
    set_tests_properties(conformance-shuffled PROPERTIES ENVIRONMENT "${shuffling}")
    add_test(NAME failing-calls COMMAND yoke_conformance [failing-calls])
    set_tests_properties(failing-calls PROPERTIES ENVIRONMENT "${shuffling}" LABELS slow)
    # The random programs must notice when a dependency is lost.
    add_test(NAME conformance-dropped-edge COMMAND yoke_conformance [shuffled])
    set_tests_properties(conformance-dropped-edge PROPERTIES ENVIRONMENT "${shuffling};SHUFFLING_DROPS_EDGE=1"
                         PASS_REGULAR_EXPRESSION "program [0-9]+ differs in replay")
endif()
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
add_test(NAME unit COMMAND yoke_unit_tests ~[bench])
add_test(NAME unit-bench COMMAND yoke_unit_tests [bench])
set_tests_properties(unit-bench PROPERTIES LABELS "threads;slow")
add_test(NAME soak COMMAND yoke_soak --operations 50000 --shared-device)
set_tests_properties(unit soak PROPERTIES LABELS threads)
if(NOT TARGET yoke_opencl_headers OR NOT TARGET yoke_vulkan_headers)
    message(STATUS "The unit tests will be skipped: they stand in for the drivers of OpenCL and Vulkan")
    set_tests_properties(unit unit-bench PROPERTIES DISABLED ON)
endif()
add_test(NAME install
         COMMAND ${CMAKE_COMMAND} -DBUILD_DIR=${PROJECT_BINARY_DIR} -DGENERATOR=${CMAKE_GENERATOR}
                 -DCOMPILER=${CMAKE_CXX_COMPILER} -DFLAGS=${CMAKE_CXX_FLAGS} -P ${CMAKE_CURRENT_SOURCE_DIR}/install/check.cmake)
set_tests_properties(install PROPERTIES ENVIRONMENT "YOKE_CACHE_MIB=0;YOKE_TUNE_DB=${PROJECT_BINARY_DIR}/install-check/db")
