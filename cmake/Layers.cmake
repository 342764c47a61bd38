# The library is built in layers, a target for each folder, and a layer can reach only what it says that it uses.
# docs/architecture.md has the diagram.

# yoke_show_headers(TARGET SCOPE PATH...) lets a target include these folders and headers of core/, and no others.
function(yoke_show_headers target scope)
    set(view ${PROJECT_BINARY_DIR}/layers/${target})
    file(REMOVE_RECURSE ${view})
    foreach(path IN LISTS ARGN)
        cmake_path(GET path PARENT_PATH parent)
        file(MAKE_DIRECTORY ${view}/${parent})
        file(CREATE_LINK ${PROJECT_SOURCE_DIR}/core/${path} ${view}/${path} SYMBOLIC)
    endforeach()
    target_include_directories(${target} ${scope} ${view} ${PROJECT_SOURCE_DIR}/include)
endfunction()

# yoke_add_layer(NAME FOLDERS folder... [USES name...] [HEADERS path...] [LIBRARIES library...])
#
# Makes the target yoke_layer_NAME of all the sources in the folders. It may call the layers that it USES, and those that they
# use. It may include their headers too, unless HEADERS narrows that to some paths of core/.
function(yoke_add_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "FOLDERS;USES;HEADERS;LIBRARIES")
    set(target yoke_layer_${name})
    list(TRANSFORM layer_FOLDERS APPEND /*.cpp OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
    add_library(${target} OBJECT ${sources})
    target_compile_options(${target} PRIVATE -fno-semantic-interposition)
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
        # GCC would clear each layout with `rep stos`, whose start-up is a fifth of a small copy's time on the host.
        target_compile_options(${target} PRIVATE -mstringop-strategy=libcall)
    endif()
    target_link_libraries(${target} PRIVATE fmt::fmt ${layer_LIBRARIES})
    set_property(GLOBAL APPEND PROPERTY YOKE_LAYERS ${target})

    set(reachable ${target})
    set(headers ${layer_FOLDERS})
    foreach(used IN LISTS layer_USES)
        get_target_property(more yoke_layer_${used} YOKE_REACHABLE)
        list(APPEND reachable ${more})
        get_target_property(more yoke_layer_${used} YOKE_HEADERS)
        list(APPEND headers ${more})
    endforeach()
    if(layer_HEADERS)
        set(headers ${layer_HEADERS})
    endif()
    list(REMOVE_DUPLICATES reachable)
    list(REMOVE_DUPLICATES headers)
    set_target_properties(${target} PROPERTIES YOKE_REACHABLE "${reachable}" YOKE_HEADERS "${headers}")
    yoke_show_headers(${target} PRIVATE ${headers})
endfunction()

# yoke_link_layer(TARGET NAME) gives a target the code of a layer, and of all that the layer may call.
function(yoke_link_layer target name)
    get_target_property(reachable yoke_layer_${name} YOKE_REACHABLE)
    target_link_libraries(${target} PRIVATE ${reachable})
endfunction()
