# Only MPI's C interface is used.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI 3.0 COMPONENTS CXX)
if(NOT MPI_FOUND)
    message(STATUS "Skipping yoke::mpi: MPI was not found")
    return()
endif()

add_library(yoke_mpi SHARED communicator.cpp halo_exchange.cpp local_device.cpp)
add_library(yoke::mpi ALIAS yoke_mpi)
target_link_libraries(yoke_mpi PUBLIC yoke::yoke MPI::MPI_CXX PRIVATE fmt::fmt)
set_target_properties(yoke_mpi PROPERTIES OUTPUT_NAME yoke-mpi EXPORT_NAME mpi INSTALL_RPATH $ORIGIN
                                          VERSION ${YOKE_ABI}.${PROJECT_VERSION} SOVERSION ${YOKE_ABI})
