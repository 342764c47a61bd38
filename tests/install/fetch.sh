#!/usr/bin/env bash
# Uses the working tree through FetchContent and a local git URL, with clang and without CUDA. Then leaves out the rest.
set -euo pipefail
source "$(dirname "$0")/scratch.sh"

commit_working_tree

cmake -S "$here/fetch" -B build -G Ninja --log-level=NOTICE --no-warn-unused-cli -DREPOSITORY="file://$work/yoke.git" \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_COMPILER=clang++-16 -DCMAKE_DISABLE_FIND_PACKAGE_CLI11=ON \
    -DYOKE_WITH_CUDA=OFF -DYOKE_WARNINGS_AS_ERRORS=ON -DYOKE_BATCH_SOURCES=ON
cmake --build build --parallel "$(nproc)" --target first_kernel
YOKE_BACKEND=opencl build/first_kernel

yoke=build/_deps/yoke-build
cmake --build build --parallel "$(nproc)"
for unwanted in bin/yoke lib/libyoke-mpi.so lib/libyoke-backend-cuda.so; do
    [[ ! -e $yoke/$unwanted ]] || fail "$unwanted was built, though nobody asked for it"
done

cmake build --log-level=NOTICE -DCMAKE_DISABLE_FIND_PACKAGE_CLI11=OFF -DYOKE_BUILD_COMMAND=ON
cmake --build build --parallel "$(nproc)"
YOKE_BACKEND=opencl "$yoke/bin/yoke" tune --builtin transpose --shape 1x100

rm "$yoke"/lib/libyoke-backend-*.so
cmake build --log-level=NOTICE -DYOKE_WITH_VULKAN=OFF
cmake --build build --parallel "$(nproc)"
YOKE_BACKEND=opencl build/first_kernel

rm "$yoke"/lib/libyoke-backend-*.so
cmake build --log-level=NOTICE -DYOKE_WITH_OPENCL=OFF
cmake --build build --parallel "$(nproc)"
[[ ! -e $yoke/lib/libyoke-backend-opencl.so ]] || fail "the OpenCL backend was built, though it is switched off"
echo "FetchContent works, and so do builds without Vulkan and without any backend."
