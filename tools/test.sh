#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests on every device.
#
#     tools/test.sh [--full] [CMAKE_ARGUMENT...]
#
# --full adds other drivers and compilers, the sanitizers, which are built with clang, the Debian packages and FetchContent.
set -euo pipefail
source "$(dirname "$0")/setup.sh"

full=false
if [[ ${1:-} == --full ]]; then
    full=true
    shift
fi

install_packages "${build_packages[@]}" "${test_packages[@]}"
build -DYOKE_BUILD_TESTS=ON -DYOKE_BUILD_EXAMPLES=ON "$@"
rm -rf "$kernel_caches"
run_suite --test-dir "$build_dir" --verbose

if $full; then
    "$root/tools/drivers.sh" intel intel-gpu small offline pocl-7.1
    "$root/tools/sanitize.sh" asan
    "$root/tools/sanitize.sh" tsan
    install_packages clang-16 dpkg-dev file git
    "$root/tests/install/deb.sh" "$build_dir"
    "$root/tests/install/fetch.sh"
fi
