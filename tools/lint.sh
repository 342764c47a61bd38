#!/usr/bin/env bash
# Checks the format of all C++ code, and runs clang-tidy on all that test.sh has built.
set -euo pipefail
source "$(dirname "$0")/setup.sh"

install_packages clang-format-16 clang-tidy-16 python3
cd "$root"
find backends core examples include kernels mpi tests tools -name '*.[ch]pp' -print0 |
    xargs -0 clang-format-16 --dry-run --Werror

findings=$build_dir/clang-tidy.log
if ! run-clang-tidy-16 -p "$build_dir" -j "$(nproc)" -quiet -extra-arg=-Wno-unknown-warning-option >"$findings" 2>&1; then
    grep -v -e '^clang-tidy' -e 'warnings generated' "$findings"
    exit 1
fi
echo "clang-format and clang-tidy found nothing."
