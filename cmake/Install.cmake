include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/yoke)

install(TARGETS yoke EXPORT yoke)
install(DIRECTORY include/yoke TYPE INCLUDE PATTERN mpi.hpp EXCLUDE)
install(EXPORT yoke NAMESPACE yoke:: FILE yoke-targets.cmake DESTINATION ${package_dir})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/yoke RENAME copyright)

if(TARGET yoke_command)
    file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_target_properties(yoke_command PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
    install(TARGETS yoke_command)
endif()

if(TARGET yoke_mpi)
    install(TARGETS yoke_mpi EXPORT yoke-mpi COMPONENT mpi)
    install(FILES include/yoke/mpi.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/yoke COMPONENT mpi)
    install(EXPORT yoke-mpi NAMESPACE yoke:: FILE yoke-mpi-targets.cmake DESTINATION ${package_dir} COMPONENT mpi)
endif()

configure_file(cmake/yoke-config.cmake.in yoke-config.cmake COPYONLY)
write_basic_package_version_file(yoke-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/yoke-config.cmake ${PROJECT_BINARY_DIR}/yoke-config-version.cmake
        DESTINATION ${package_dir})
