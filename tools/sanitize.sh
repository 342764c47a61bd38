#!/usr/bin/env bash
# Builds with a sanitizer, and runs the tests that suit it. Further arguments go to CTest.
#
#     tools/sanitize.sh asan|tsan [CTEST_ARGUMENT...]
set -euo pipefail
source "$(dirname "$0")/setup.sh"

preset=${1:-}
[[ $preset == [at]san ]] || { echo "Usage: $0 asan|tsan [CTEST_ARGUMENT...]" >&2; exit 2; }
shift

install_packages "${build_packages[@]}" "${test_packages[@]}" "${sanitizer_packages[@]}"
build_preset "$preset"
cd "$root"
run_suite --preset "$preset" "$@"
