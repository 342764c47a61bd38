# A user's project that asks for the optional component.
cmake_minimum_required(VERSION 3.25)
project(mpi_consumer CXX)

find_package(yoke REQUIRED COMPONENTS mpi)
add_executable(mpi_consumer main.cpp)
target_link_libraries(mpi_consumer PRIVATE yoke::mpi)
