# What users wrote against each release. A release's folder is never edited.
add_executable(yoke_compat_library 1.0/library.cpp)
target_link_libraries(yoke_compat_library PRIVATE yoke::yoke)
# Later releases add members, which these programs' initialisers leave out.
target_compile_options(yoke_compat_library PRIVATE -O0 -Wno-missing-field-initializers)
add_test(NAME compat-library
         COMMAND sh -c [[folder=$(mktemp -d) && trap 'rm -r "$folder"' EXIT && "$0" "$folder"]] $<TARGET_FILE:yoke_compat_library>)
set_tests_properties(compat-library PROPERTIES ENVIRONMENT YOKE_CACHE_MIB=0)

add_test(NAME compat-command COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/1.0/command.sh $<TARGET_FILE:yoke_command>)

if(TARGET yoke::mpi)
    add_executable(yoke_compat_mpi 1.0/mpi.cpp)
    target_link_libraries(yoke_compat_mpi PRIVATE yoke::mpi)
    add_test(NAME compat-mpi COMMAND yoke_compat_mpi)
    # Open MPI does not free all that it allocates.
    set_tests_properties(compat-mpi PROPERTIES ENVIRONMENT YOKE_CACHE_MIB=0
                         ENVIRONMENT_MODIFICATION ASAN_OPTIONS=string_append::detect_leaks=0)
endif()

if(NOT CMAKE_CXX_FLAGS MATCHES sanitize)
    add_test(NAME compat-abi COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/abi.sh $<TARGET_FILE:yoke> e865647 libyoke.so.1
                                     ${CMAKE_CURRENT_SOURCE_DIR}/1.0/library.cpp)
    set_tests_properties(compat-abi PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT YOKE_CACHE_MIB=0)
endif()
