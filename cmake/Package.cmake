# `cpack` makes yoke.deb and, so that other users need not install MPI, yoke-mpi.deb.
set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Yoke authors")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})

set(CPACK_DEBIAN_YOKE_PACKAGE_NAME yoke)
set(CPACK_DEBIAN_YOKE_DESCRIPTION "The library, its backends and headers, and the yoke command.")
set(CPACK_DEBIAN_YOKE_PACKAGE_DEPENDS "libsqlite3-0 (>= 3.35)")
# Drivers are opened at run time, and any one of them will do.
set(CPACK_DEBIAN_YOKE_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
set(CPACK_DEBIAN_YOKE_PACKAGE_SUGGESTS libvulkan1)

set(CPACK_DEBIAN_MPI_PACKAGE_NAME yoke-mpi)
set(CPACK_DEBIAN_MPI_DESCRIPTION "Halo exchange and device choice for programs that use MPI.")
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "yoke (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_MPI_PACKAGE_RECOMMENDS mpi-default-dev)

include(CPack)
