#!/usr/bin/env bash
# Installs what is missing, builds, and runs `yoke` with these arguments. With none, it tunes the built-in transpose.
set -euo pipefail
source "$(dirname "$0")/setup.sh"

install_packages "${build_packages[@]}"
build -DYOKE_BUILD_TESTS=OFF -DYOKE_BUILD_EXAMPLES=OFF -DYOKE_BUILD_PYTHON=OFF
(($#)) || set -- tune --builtin transpose
exec "$build_dir/bin/yoke" "$@"
