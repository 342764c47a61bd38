# Shared by the scripts beside it: installs what is missing, builds and tests. For Debian 12 or 13 and Ubuntu 24.04.
# Its messages go to standard error, so that standard output is the program's alone.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=${YOKE_BUILD_DIR:-$root/build}

build_packages=(g++ cmake ninja-build pkg-config libcli11-dev libfmt-dev libpng-dev libspdlog-dev libsqlite3-dev
                libvulkan-dev libvkfft-dev libxxhash-dev nlohmann-json3-dev ocl-icd-opencl-dev opencl-clhpp-headers
                pocl-opencl-icd)
test_packages=(abigail-tools catch2 git libopenmpi-dev openmpi-bin python3-dev python3-venv)
# Debian 13 has no Oclgrind.
grep -qs '^13\.' /etc/debian_version || test_packages+=(oclgrind)
sanitizer_packages=(clang-16 libclang-rt-16-dev llvm-16)
lint_packages=(clang-format-16 clang-tidy-16 doxygen python3)

# What PoCL compiles for the tests. That is most of their time, so the sanitizers' runs reuse it.
# It is beside the build, whose libraries should all be Yoke's.
kernel_caches=${build_dir%/}-kernel-caches

# The Python that builds, tests and lints the package.
python_environment=${build_dir%/}-python
python=$python_environment/bin/python

install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu, so nothing is installed. Yoke needs the like of: $*" >&2
        return
    fi
    local missing=() package
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    echo "Installing: ${missing[*]}" >&2
    local as_root=()
    if ((EUID != 0)); then
        command -v sudo >/dev/null || { echo "There is no sudo: install these as root, and run this again." >&2; exit 1; }
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq >&2 || echo "The package lists could not be updated; using the old ones." >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
}

install_python_packages() {
    local wanted=$root/python/requirements.txt installed=$python_environment/requirements.txt
    ! cmp -s "$wanted" "$installed" || return 0
    python3 -m venv "$python_environment"
    "$python" -m pip install --quiet --disable-pip-version-check --requirement "$wanted" >&2
    "$python" -m pip install --quiet --disable-pip-version-check --no-deps 'katsdpsigproc>=1.10,<2' >&2
    cp "$wanted" "$installed"
}

# Arguments go to CMake. A whole build is several times as quick in batches, but a folder that is already configured
# stays as it is.
build() {
    local if_new=(-G Ninja -DYOKE_BATCH_SOURCES=ON)
    [[ ! -f $build_dir/CMakeCache.txt ]] || if_new=()
    cmake -S "$root" -B "$build_dir" "${if_new[@]}" --log-level=NOTICE "$@" >&2
    cmake --build "$build_dir" --parallel "$(nproc)" >&2
}

build_preset() {
    cmake -S "$root" --preset "$1" --log-level=NOTICE >&2
    cmake --build "$root/build-$1" --parallel "$(nproc)" >&2
}

# Arguments go to CTest. The suite runs in two halves, each with a cache of its own, as PoCL's is not safe between
# processes. They run at once unless there is a GPU, which some tests need to themselves.
run_suite() {
    local conformance=(env "POCL_CACHE_DIR=$kernel_caches/conformance" ctest --no-tests=error "$@" -R '^conformance')
    local others=(env "POCL_CACHE_DIR=$kernel_caches/others" ctest --no-tests=error "$@" -E '^conformance')
    local status=0 log
    if ! compgen -G '/dev/nvidia[0-9]*' >/dev/null && [[ ! -d /dev/dri ]]; then
        log=$(mktemp)
        "${others[@]}" >"$log" 2>&1 &
        "${conformance[@]}" || status=1
        wait $! || status=1
        cat "$log"
        rm "$log"
    else
        "${conformance[@]}" || status=1
        "${others[@]}" || status=1
    fi
    return "$status"
}
