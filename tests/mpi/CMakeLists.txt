add_executable(yoke_mpi_tests main.cpp mpi_test.cpp)
target_link_libraries(yoke_mpi_tests PRIVATE yoke_test_support yoke::mpi)
add_test(NAME mpi COMMAND yoke_mpi_tests)
