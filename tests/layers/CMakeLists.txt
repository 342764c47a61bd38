# A call that runs the wrong way fails the build here, where each layer is linked to only those that it may use.
# An include that runs the wrong way has already failed, as the header is not on the layer's path.
function(yoke_link_alone target layer)
    add_library(${target} MODULE ${ARGN})
    yoke_link_layer(${target} ${layer})
    target_link_options(${target} PRIVATE LINKER:--no-undefined -s)
    set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} SUFFIX .linked)
endfunction()

get_property(layers GLOBAL PROPERTY YOKE_LAYERS)
list(TRANSFORM layers REPLACE ^yoke_layer_ "")
foreach(layer IN LISTS layers)
    yoke_link_alone(${layer}_alone ${layer})
endforeach()

# Each of these files pretends to be part of the memory layer, and must be refused with the given complaint.
function(yoke_expect_refusal fault complaint)
    yoke_link_alone(${fault} memory EXCLUDE_FROM_ALL ${fault}.cpp)
    target_include_directories(${fault} PRIVATE $<TARGET_PROPERTY:yoke_layer_memory,INCLUDE_DIRECTORIES>)
    set_target_properties(${fault} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    add_test(NAME layers-${fault} COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target ${fault})
    set_tests_properties(layers-${fault} PROPERTIES PASS_REGULAR_EXPRESSION ${complaint} RESOURCE_LOCK build)
endfunction()

yoke_expect_refusal(upward_include "command.hpp.*(No such file|not found)")
yoke_expect_refusal(upward_call "undefined (reference|symbol).*CommandQueue::finish")

# A relative path would get round the include path.
add_test(NAME layers-relative_include COMMAND sh -c [[grep -rn '#include "\.\./' backends core kernels mpi tools; test $? = 1]]
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
