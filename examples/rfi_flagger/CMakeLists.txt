# A library, because the tests and `yoke bench` use the flagger too.
add_library(rfi_flagging STATIC flagger.cpp reference.cpp step.cpp steps.cpp stream.cpp)
target_include_directories(rfi_flagging PUBLIC ..)
target_link_libraries(rfi_flagging PUBLIC yoke::yoke)
yoke_embed(rfi_flagging background.kernel medians.kernel noise.kernel parameters.kernel threshold.kernel unpack.kernel)

if(YOKE_BUILD_EXAMPLES OR YOKE_BUILD_TESTS)
    add_executable(rfi_flagger main.cpp)
    target_link_libraries(rfi_flagger PRIVATE rfi_flagging CLI11::CLI11)
endif()
