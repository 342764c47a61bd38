#!/usr/bin/env bash
# Runs clang-format and clang-tidy on all C++ code, ruff on all Python, and Doxygen on the public headers.
# With --full it also parses each of the library's files by itself.
set -euo pipefail
source "$(dirname "$0")/setup.sh"

install_packages "${build_packages[@]}" "${test_packages[@]}" "${lint_packages[@]}"
install_python_packages
cd "$root"
"$python" -m ruff check --no-cache --quiet
"$python" -m ruff format --no-cache --quiet --check python examples
find backends core examples include kernels mpi python tests tools -name '*.[ch]pp' -print0 |
    xargs -0 clang-format-16 --dry-run --Werror
doxygen docs/Doxyfile

# Arguments after the first, which is the value of YOKE_BATCH_SOURCES, go to run-clang-tidy.
tidy() {
    local findings=build-lint/clang-tidy.log
    cmake -S . -B build-lint -G Ninja --log-level=NOTICE -DCMAKE_CXX_COMPILER=clang++-16 -DYOKE_BATCH_SOURCES="$1" \
        -DYOKE_BUILD_PYTHON=ON -DPython_EXECUTABLE="$python" >&2
    if ! run-clang-tidy-16 -p build-lint -j "$(nproc)" -quiet "${@:2}" >"$findings" 2>&1; then
        grep -v -e '^clang-tidy' -e 'warnings generated' "$findings"
        exit 1
    fi
}

# Most of clang-tidy's time goes on the standard headers, so it reads the sources in batches.
tidy ON '^(?!.*/nanobind/)'
# A batch hides a missing include, so the library's files are also parsed one by one.
[[ ${1:-} != --full ]] ||
    tidy OFF -checks='-*,clang-diagnostic-*,readability-duplicate-include' "^$root/(backends|core|kernels|mpi|python)/"
echo "clang-format, clang-tidy, ruff and Doxygen found nothing."
