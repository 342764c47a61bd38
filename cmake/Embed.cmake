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

# yoke_embed_list(TARGET NAME FILE...) also lists the files as yoke::embedded::NAME, in pairs of a file's name and its text.
function(yoke_embed_list target list)
    yoke_embed(${target} ${ARGN})
    foreach(file IN LISTS ARGN)
        cmake_path(GET file FILENAME name)
        string(MAKE_C_IDENTIFIER ${name} text)
        string(APPEND includes "#include \"embedded/${text}.hpp\"\n")
        string(APPEND pairs "std::pair{\"${name}\", ${text}},\n")
    endforeach()
    file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${target}_generated/embedded/${list}.hpp @ONLY CONTENT [[
#pragma once
@includes@#include <array>
#include <utility>
namespace yoke::embedded {
constexpr std::array @list@{@pairs@};
}
]])
endfunction()
