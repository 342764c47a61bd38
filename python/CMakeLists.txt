find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 3 CONFIG REQUIRED)

# nanobind's own sources are not held to this project's warnings, nor made to be batched.
get_directory_property(warnings COMPILE_OPTIONS)
set_directory_properties(PROPERTIES COMPILE_OPTIONS "")
set(batches ${CMAKE_UNITY_BUILD})
set(CMAKE_UNITY_BUILD OFF)

# The extension is the package's __init__, so its names need no second home. From Python 3.12 it has the stable ABI.
file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(yoke_python STABLE_ABI NB_SUPPRESS_WARNINGS ${sources})
set(package ${CMAKE_CURRENT_BINARY_DIR}/yoke)
set_target_properties(yoke_python PROPERTIES OUTPUT_NAME __init__ LIBRARY_OUTPUT_DIRECTORY ${package}
                      INSTALL_RPATH $ORIGIN/lib UNITY_BUILD "${batches}")
target_compile_options(yoke_python PRIVATE ${warnings})
target_compile_definitions(yoke_python PRIVATE YOKE_VERSION="${PROJECT_VERSION}")
target_link_libraries(yoke_python PRIVATE yoke::yoke)

file(GLOB modules CONFIGURE_DEPENDS yoke/*.py)
foreach(module IN LISTS modules)
    cmake_path(GET module FILENAME name)
    configure_file(${module} ${package}/${name} COPYONLY)
endforeach()
nanobind_add_stub(yoke_python_stubs MODULE yoke OUTPUT ${package}/__init__.pyi MARKER_FILE ${package}/py.typed
                  PYTHON_PATH ${CMAKE_CURRENT_BINARY_DIR} DEPENDS yoke_python)

# A wheel's root is the package, with the library in lib and the command in bin.
if(SKBUILD)
    install(TARGETS yoke_python DESTINATION .)
    install(FILES ${modules} ${package}/__init__.pyi ${package}/py.typed DESTINATION .)
endif()

if(YOKE_BUILD_TESTS)
    add_test(NAME python COMMAND ${Python_EXECUTABLE} -m pytest ${CMAKE_CURRENT_SOURCE_DIR}/tests)
    add_test(NAME python-types COMMAND ${Python_EXECUTABLE} -m mypy --config-file ${PROJECT_SOURCE_DIR}/pyproject.toml
                                       yoke ${CMAKE_CURRENT_SOURCE_DIR}/benchmark.py
                                       ${PROJECT_SOURCE_DIR}/examples/spectrometer/peers.py)
    set(environment PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR} PYTHONDONTWRITEBYTECODE=1)
    if(YOKE_BUILD_EXAMPLES)
        list(APPEND environment SPECTROMETER=$<TARGET_FILE:spectrometer>)
    endif()
    set_tests_properties(python PROPERTIES ENVIRONMENT "${environment}")
endif()
