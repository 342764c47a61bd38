#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests on every device.
#
#     tools/test.sh [--full] [CMAKE_ARGUMENT...]
#
# --full adds the slow tests, other drivers and compilers, the sanitizers, which are built with clang, a parse of each file
# by itself, the Debian packages, FetchContent and the wheel.
set -euo pipefail
source "$(dirname "$0")/setup.sh"

full=false
if [[ ${1:-} == --full ]]; then
    full=true
    shift
fi

install_packages "${build_packages[@]}" "${test_packages[@]}"
install_python_packages
build -DYOKE_BUILD_TESTS=ON -DYOKE_BUILD_EXAMPLES=ON -DYOKE_BUILD_PYTHON=ON -DPython_EXECUTABLE="$python" "$@"
rm -rf "$kernel_caches"
left_out=(--label-exclude slow)
! $full || left_out=()
run_suite --test-dir "$build_dir" --verbose "${left_out[@]}"

if $full; then
    "$root/tools/drivers.sh" intel intel-gpu small offline pocl-7.1
    "$root/tools/sanitize.sh" asan
    "$root/tools/sanitize.sh" tsan
    "$root/tools/lint.sh" --full
    install_packages clang-16 dpkg-dev file git
    "$root/tests/install/deb.sh" "$build_dir"
    "$root/tests/install/fetch.sh"
    "$root/tests/install/wheel.sh"
fi
