#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests on every device. Arguments go to CMake.
set -euo pipefail
source "$(dirname "$0")/setup.sh"

install_packages "${build_packages[@]}" catch2 libopenmpi-dev oclgrind openmpi-bin
build -DYOKE_BUILD_TESTS=ON -DYOKE_BUILD_EXAMPLES=ON "$@"
exec ctest --test-dir "$build_dir" --verbose --no-tests=error
