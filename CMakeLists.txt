cmake_minimum_required(VERSION 3.25)
project(yoke VERSION 1.1.0 DESCRIPTION "One C++ API for CUDA and OpenCL devices" LANGUAGES CXX)

# The soname, and the inline namespace of the headers. Both rise when a public type's layout differs from the last
# release's, so that the loader refuses a binary that would misread it.
set(YOKE_ABI 2)

option(YOKE_BUILD_COMMAND "Build the yoke command, which the tests and examples also bring in" ${PROJECT_IS_TOP_LEVEL})
option(YOKE_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(YOKE_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(YOKE_BUILD_PYTHON "Build the Python package, which needs nanobind and NumPy" OFF)
option(YOKE_WITH_CUDA "Build the CUDA backend if the toolkit's headers are found" ON)
option(YOKE_WITH_OPENCL "Build the OpenCL backend if its loader and headers are found" ON)
option(YOKE_WITH_VULKAN "Map a GPU's memory through Vulkan if its headers are found" ON)
option(YOKE_WITH_MPI "Build yoke::mpi if MPI is found" ${PROJECT_IS_TOP_LEVEL})
option(YOKE_WARNINGS_AS_ERRORS "Stop at a compiler warning" OFF)
option(YOKE_BATCH_SOURCES "Compile many files at a time, which makes a whole build faster and a small change slower" OFF)

if(YOKE_BUILD_TESTS OR YOKE_BUILD_EXAMPLES)
    set(YOKE_BUILD_COMMAND ON)
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME yoke)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
# The backends are found beside the library, in the build tree as in an installation.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_options(-Wall -Wextra -Wconversion -Wsign-conversion $<$<BOOL:${YOKE_WARNINGS_AS_ERRORS}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 gives this warning for correct code inside std::string (GCC bug 105329).
    add_compile_options(-Wno-restrict)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 14)
    # GCC 13 cannot be told that Device::info outlives its handle.
    add_compile_options(-Wno-dangling-reference)
endif()
if(YOKE_BATCH_SOURCES)
    set(CMAKE_UNITY_BUILD ON)
    set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)
    # A batch includes its sources, so GCC takes them for headers.
    add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage;-Wunused-const-variable=2>")
endif()

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)
include(cmake/Layers.cmake)

add_subdirectory(core)
add_subdirectory(kernels)

add_library(yoke SHARED)
add_library(yoke::yoke ALIAS yoke)
get_property(layers GLOBAL PROPERTY YOKE_LAYERS)
target_link_libraries(yoke PRIVATE "$<BUILD_INTERFACE:${layers}>")
target_compile_features(yoke PUBLIC cxx_std_20)
target_include_directories(yoke PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                       $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# Threads and exit handlers of the library stay behind, so it must never be unloaded.
target_link_options(yoke PRIVATE LINKER:-z,nodelete)
# A wheel cannot hold symbolic links, so there the library has only one name.
if(NOT SKBUILD)
    set_target_properties(yoke PROPERTIES VERSION ${YOKE_ABI}.${PROJECT_VERSION} SOVERSION ${YOKE_ABI})
else()
    set_target_properties(yoke PROPERTIES SUFFIX .so.${YOKE_ABI})
endif()

add_subdirectory(backends)
if(YOKE_WITH_MPI)
    add_subdirectory(mpi)
endif()
if(YOKE_BUILD_COMMAND)
    add_subdirectory(tools)
endif()
enable_testing()
if(YOKE_BUILD_PYTHON)
    add_subdirectory(python)
endif()
if(YOKE_BUILD_EXAMPLES)
    add_subdirectory(examples)
endif()
if(YOKE_BUILD_TESTS)
    add_subdirectory(tests)
endif()

include(cmake/Install.cmake)
if(PROJECT_IS_TOP_LEVEL)
    include(cmake/Package.cmake)
endif()
