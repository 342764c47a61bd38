add_library(yoke_vulkan STATIC vulkan/gpu.cpp vulkan/memory.cpp)
target_include_directories(yoke_vulkan PRIVATE .)
target_include_directories(yoke_vulkan SYSTEM PRIVATE ${YOKE_VULKAN_INCLUDE_DIR})
target_link_libraries(yoke_vulkan PRIVATE yoke_backend_interface PUBLIC ${CMAKE_DL_LIBS})

# A backend does not link to the library, so it can reach nothing but the interface's headers.
function(yoke_add_backend name)
    list(TRANSFORM ARGN PREPEND ${name}/)
    add_library(yoke-backend-${name} MODULE ${ARGN})
    target_include_directories(yoke-backend-${name} PRIVATE .)
    target_link_libraries(yoke-backend-${name} PRIVATE yoke_backend_interface yoke_vulkan)
    # A program may load the library privately, as Python does, and then a plugin finds none of its symbols.
    if(NOT CMAKE_CXX_FLAGS MATCHES sanitize)
        target_link_options(yoke-backend-${name} PRIVATE LINKER:--no-undefined)
    endif()
    yoke_embed(yoke-backend-${name} ${name}/prelude.kernel)
    add_dependencies(yoke yoke-backend-${name})
    install(TARGETS yoke-backend-${name} DESTINATION ${CMAKE_INSTALL_LIBDIR})
endfunction()

yoke_add_backend(opencl
    api.cpp buffer.cpp compiler.cpp context.cpp device.cpp event.cpp image.cpp interop.cpp long_long.cpp plugin.cpp
    program.cpp program_text.cpp queue.cpp signatures.cpp)
target_include_directories(yoke-backend-opencl SYSTEM PRIVATE ${YOKE_CLHPP_INCLUDE_DIR})
target_link_libraries(yoke-backend-opencl PRIVATE OpenCL::OpenCL)
target_sources(yoke-backend-opencl PRIVATE opencl/fft.cpp)
if(TARGET yoke_vkfft_headers)
    target_sources(yoke-backend-opencl PRIVATE opencl/vkfft.cpp)
    set_source_files_properties(opencl/vkfft.cpp PROPERTIES COMPILE_OPTIONS "${YOKE_VKFFT_OPTIONS}")
    target_link_libraries(yoke-backend-opencl PRIVATE yoke_vkfft_headers)
endif()

if(TARGET yoke_cuda_headers)
    yoke_add_backend(cuda
        buffer.cpp compiler.cpp context.cpp cubin.cpp device.cpp driver.cpp event.cpp graph.cpp image.cpp interop.cpp
        nvrtc.cpp plugin.cpp program.cpp queue.cpp signatures.cpp standard_headers.cpp
        cufft.cpp fft.cpp toolkit.cpp)
    target_link_libraries(yoke-backend-cuda PRIVATE yoke_cuda_headers)
endif()
