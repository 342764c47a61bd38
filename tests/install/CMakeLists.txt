# A user's project. check.cmake builds it against an installation.
cmake_minimum_required(VERSION 3.25)
project(consumer CXX)

find_package(yoke REQUIRED)
add_executable(first_kernel ../../examples/first_kernel.cpp)
target_link_libraries(first_kernel PRIVATE yoke::yoke)
