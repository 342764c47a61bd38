# Installs the build in BUILD_DIR, moves the installation, and uses it from a project of its own.
set(work ${BUILD_DIR}/install-check)
file(REMOVE_RECURSE ${work})

function(run)
    execute_process(COMMAND ${ARGN} WORKING_DIRECTORY / COMMAND_ERROR_IS_FATAL ANY)
endfunction()

run(${CMAKE_COMMAND} --install ${BUILD_DIR} --prefix ${work}/first)
file(RENAME ${work}/first ${work}/moved)
set(settings -G ${GENERATOR} -DCMAKE_PREFIX_PATH=${work}/moved -DCMAKE_CXX_COMPILER=${COMPILER} "-DCMAKE_CXX_FLAGS=${FLAGS}")
run(${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR} -B ${work}/build ${settings}
    -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON --no-warn-unused-cli)
run(${CMAKE_COMMAND} --build ${work}/build)
run(${work}/build/first_kernel)
if(EXISTS ${work}/moved/include/yoke/mpi.hpp)
    run(${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR}/mpi -B ${work}/build-mpi ${settings})
    run(${CMAKE_COMMAND} --build ${work}/build-mpi)
    run(${work}/build-mpi/mpi_consumer)
endif()
run(${work}/moved/bin/yoke tune --builtin transpose --shape 1x100)
file(REMOVE_RECURSE ${work})
