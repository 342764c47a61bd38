# All that a backend sees of the library: the public plain types, the interface, and two headers of helpers.
add_library(yoke_backend_interface INTERFACE)
yoke_show_headers(yoke_backend_interface INTERFACE backend base/fail.hpp base/rounding.hpp)
target_link_libraries(yoke_backend_interface INTERFACE fmt::fmt)

add_library(yoke_backend_common STATIC common/compiler_report.cpp common/nvml.cpp)
target_include_directories(yoke_backend_common PUBLIC .)
target_link_libraries(yoke_backend_common PUBLIC yoke_backend_interface ${CMAKE_DL_LIBS})
if(TARGET yoke_vulkan_headers)
    target_sources(yoke_backend_common PRIVATE common/vulkan_gpu.cpp common/vulkan_memory.cpp)
    target_link_libraries(yoke_backend_common PRIVATE yoke_vulkan_headers)
else()
    target_sources(yoke_backend_common PRIVATE common/without_vulkan.cpp)
endif()

# yoke_add_backend(NAME LIBRARY...) makes the plugin of the folder NAME. It does not link to the library.
function(yoke_add_backend name)
    file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
    add_library(yoke-backend-${name} MODULE ${sources})
    target_link_libraries(yoke-backend-${name} PRIVATE yoke_backend_common ${ARGN})
    # A program may load the library privately, as Python does, and then a plugin finds none of its symbols.
    if(NOT CMAKE_CXX_FLAGS MATCHES sanitize)
        target_link_options(yoke-backend-${name} PRIVATE LINKER:--no-undefined)
    endif()
    file(GLOB device_code CONFIGURE_DEPENDS ${name}/*.kernel ${name}/*.h common/*.h)
    yoke_embed(yoke-backend-${name} ${device_code})
    add_dependencies(yoke yoke-backend-${name})
    install(TARGETS yoke-backend-${name} DESTINATION ${CMAKE_INSTALL_LIBDIR})
endfunction()

if(TARGET yoke_opencl_headers)
    yoke_add_backend(opencl yoke_opencl_headers OpenCL::OpenCL $<TARGET_NAME_IF_EXISTS:yoke_vkfft_headers>)
    yoke_compile_with_vkfft(opencl/vkfft.cpp)
endif()

if(TARGET yoke_cuda_headers)
    yoke_add_backend(cuda yoke_cuda_headers)
endif()
