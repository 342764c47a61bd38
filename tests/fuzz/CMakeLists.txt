# The fuzz targets are programs in a build that is instrumented for libFuzzer. Any other build only compiles them, so
# that they keep up with the code.
foreach(reader IN ITEMS expression import npy problem)
    if(CMAKE_CXX_FLAGS MATCHES fuzzer-no-link)
        add_executable(yoke_fuzz_${reader} ${reader}_fuzz.cpp)
        target_link_options(yoke_fuzz_${reader} PRIVATE -fsanitize=fuzzer)
    else()
        add_library(yoke_fuzz_${reader} OBJECT ${reader}_fuzz.cpp)
    endif()
    target_link_libraries(yoke_fuzz_${reader} PRIVATE yoke_test_support yoke_layer_base yoke_layer_t1)
    target_include_directories(yoke_fuzz_${reader} PRIVATE ${PROJECT_SOURCE_DIR}/core)
endforeach()
