find_package(PNG 1.6)
if(NOT PNG_FOUND)
    message(STATUS "Skipping the shallow-water example: libpng was not found")
    return()
endif()

add_executable(shallow_water
    advance.cpp bench.cpp main.cpp options.cpp output.cpp picture.cpp ranks.cpp scenario.cpp solver.cpp tuning.cpp)
target_link_libraries(shallow_water PRIVATE yoke::yoke CLI11::CLI11 fmt::fmt PNG::PNG)
yoke_embed(shallow_water advance.kernel boundary.kernel clock.kernel)
# Reading the command line takes no time to run, and long to optimise.
set_source_files_properties(options.cpp PROPERTIES COMPILE_OPTIONS -O0)

if(TARGET yoke::mpi)
    target_sources(shallow_water PRIVATE mpi_ranks.cpp)
    target_link_libraries(shallow_water PRIVATE yoke::mpi)
    target_compile_definitions(shallow_water PRIVATE HAVE_MPI)
endif()

if(YOKE_BUILD_TESTS)
    add_executable(shallow_water_tests tests/reference.cpp tests/solver_test.cpp)
    target_link_libraries(shallow_water_tests PRIVATE yoke_test_support)
    target_compile_definitions(shallow_water_tests PRIVATE HAVE_MPI=$<TARGET_EXISTS:yoke::mpi>)
    target_compile_options(shallow_water_tests PRIVATE -O1)
    add_dependencies(shallow_water_tests shallow_water)
    add_test(NAME example-shallow_water COMMAND shallow_water_tests)
endif()
