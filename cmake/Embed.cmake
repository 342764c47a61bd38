# yoke_embed(TARGET FILE...) makes each text file, such as a.kernel, the string yoke::embedded::a_kernel in the
# header "embedded/a_kernel.hpp".
function(yoke_embed target)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}_generated)
    target_include_directories(${target} PRIVATE ${folder})
    foreach(file IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH file NORMALIZE)
        cmake_path(GET file FILENAME name)
        string(MAKE_C_IDENTIFIER ${name} name)
        file(READ ${file} text)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
        file(CONFIGURE OUTPUT ${folder}/embedded/${name}.hpp @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace yoke::embedded {
constexpr std::string_view @name@ = R"yoke_embedded(@text@)yoke_embedded";
}
]])
    endforeach()
endfunction()
