# Each example checks its own result, so it is also a test.
function(yoke_add_example name)
    add_executable(${name} ${name}.cpp)
    target_link_libraries(${name} PRIVATE yoke::yoke ${ARGN})
    add_test(NAME example-${name} COMMAND ${name})
    set_tests_properties(example-${name} PROPERTIES SKIP_RETURN_CODE 77
                         ENVIRONMENT "YOKE_CACHE_MIB=0;YOKE_TUNE_DB=${CMAKE_CURRENT_BINARY_DIR}/tuning.db")
endfunction()

yoke_add_example(autotune)
yoke_add_example(builtins)
yoke_add_example(first_kernel)
yoke_add_example(host_visible)
yoke_add_example(pipeline)
yoke_add_example(regions)
yoke_add_example(search)
yoke_add_example(statements)
add_subdirectory(shallow_water)
add_subdirectory(spectrometer)

# It needs files to work on, which the conformance suite gives it.
add_executable(rfi_flagger rfi_flagger.cpp)
target_link_libraries(rfi_flagger PRIVATE yoke::yoke CLI11::CLI11)

if(TARGET yoke_cuda_headers AND EXISTS ${YOKE_CUDA_INCLUDE_DIR}/cublas_v2.h)
    find_library(YOKE_CUBLAS_LIBRARY cublas HINTS ${YOKE_CUDA_INCLUDE_DIR}/.. PATH_SUFFIXES lib64 lib)
    if(YOKE_CUBLAS_LIBRARY)
        yoke_add_example(cublas_product yoke_cuda_headers ${YOKE_CUBLAS_LIBRARY})
    endif()
endif()

foreach(name IN ITEMS convolution matrix_product)
    add_test(NAME example-${name}
             COMMAND yoke_command tune ${CMAKE_CURRENT_SOURCE_DIR}/tuning/${name}.json --budget 6 --afresh)
    set_tests_properties(example-${name} PROPERTIES PASS_REGULAR_EXPRESSION "Tried: +6 of [0-9]+ configuration.s.\nBest"
                         ENVIRONMENT "YOKE_CACHE_MIB=0;YOKE_TUNE_DB=${CMAKE_CURRENT_BINARY_DIR}/tuning.db")
endforeach()
