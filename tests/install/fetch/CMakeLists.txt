# A user's project that builds Yoke as a part of itself. fetch.sh builds it.
cmake_minimum_required(VERSION 3.25)
project(fetching_consumer CXX)

include(FetchContent)
FetchContent_Declare(yoke GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
FetchContent_MakeAvailable(yoke)

add_executable(first_kernel ${yoke_SOURCE_DIR}/examples/first_kernel.cpp)
target_link_libraries(first_kernel PRIVATE yoke::yoke)

get_target_property(options first_kernel COMPILE_OPTIONS)
if(options OR CMAKE_CXX_STANDARD OR CMAKE_RUNTIME_OUTPUT_DIRECTORY)
    message(FATAL_ERROR "Yoke's own settings reached the project that uses it")
endif()
