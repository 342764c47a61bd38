foreach(name IN ITEMS first_kernel)
    add_executable(${name} ${name}.cpp)
    target_link_libraries(${name} PRIVATE yoke::yoke)
endforeach()
