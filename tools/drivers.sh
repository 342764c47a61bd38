#!/usr/bin/env bash
# Tests the build on drivers and compilers that the machine does not register. Each goes into a folder beside the build.
#
#     tools/drivers.sh CHECK...
#
# intel       the conformance suite on Intel's runtime for CPUs
# intel-gpu   the same, with that runtime posing as a GPU
# offline     the self-test with sub-groups of 8 to 64, and its kernels compiled for the AMD and Intel GPUs that have
#             those sizes. None may spill registers
# small       the built-ins with sub-groups of 4, by Intel's functions and by Khronos's, and with a low limit on each kernel
# pocl-7.1, pocl-6.0, rusticl
#             the conformance suite on that driver. PoCL comes from conda-forge, through micromamba
# network     the MPI tests over TCP, between two network namespaces. It needs root
set -euo pipefail
source "$(dirname "$0")/setup.sh"

drivers=${YOKE_DRIVERS_DIR:-${build_dir%/}-drivers}
yoke=$build_dir/bin/yoke
conformance=$build_dir/bin/yoke_conformance
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export YOKE_BACKEND=opencl YOKE_CACHE_DIR=$scratch/cache YOKE_TUNE_DB=$scratch/tuning.db
unset YOKE_DEVICE

# Makes a library the only OpenCL driver.
use_driver() {
    mkdir -p "$scratch/vendors"
    echo "$1" >"$scratch/vendors/only.icd"
    export OCL_ICD_VENDORS=$scratch/vendors
}

# Installing these packages would register their drivers for every program.
unpack() {
    [[ ! -d $drivers/$1 ]] || return 0
    (cd "$scratch" && apt-get download -qq "$1")
    mkdir -p "$drivers"
    dpkg -x "$scratch/$1"_*.deb "$drivers/$1"
}

# Its licence is proprietary: it is a test tool, and nothing of Yoke's links to it.
use_intel() {
    if [[ ! -d $drivers/intel ]]; then
        python3 -m pip --version >/dev/null 2>&1 || install_packages python3-pip
        python3 -m pip install --quiet --ignore-installed --prefix "$drivers/intel" \
            intel-opencl-rt==2026.2.1 intel-cmplr-lib-rt==2026.2.1
    fi
    use_driver "$(find "$drivers/intel" -name libintelocl.so)"
}

# Arguments are variables to set, and then a command. tests/doubles/posing_opencl.cpp lists the variables.
posing() {
    env "LD_PRELOAD=$build_dir/doubles/posing-opencl.so" "$@"
}

check_intel() {
    use_intel
    "$conformance"
}

# A CPU takes too long over the cases that need a real GPU, and cannot fail as one does. Its compiler takes minutes
# over the table of functions in a GPU's form, so only `intel` runs that.
check_intel-gpu() {
    use_intel
    local cases='~[large]~[gpu]~[functions]'
    # These are a third of the time. The quantiles' cases run the same kernels as the percentiles'.
    [[ ${CI:-} != true ]] || cases+='~[thorough]~[percentile]'
    posing YOKE_OPENCL_SUB_GROUP_SIZE=16 "$conformance" "$cases"
}

check_small() {
    use_intel
    local pose
    for pose in YOKE_OPENCL_SUB_GROUP_SIZE=4 POSE_KHRONOS=1; do
        posing "$pose" "$yoke" selftest sub-groups reductions percentiles primitives rfi-flagger
    done
    posing POSE_KERNEL_GROUP=32 "$yoke" selftest copies statements transposes reductions percentiles primitives rfi-flagger
}

# Saves the sources that the self-test builds for a GPU with such sub-groups and work-groups, and compiles them.
compile_offline() {
    local sub_group=$1 group=$2 architectures=$3 sources=$scratch/sources-$1
    local file status=0 count=0
    mkdir "$sources"
    posing "YOKE_OPENCL_SUB_GROUP_SIZE=$sub_group" "POSE_GROUP=$group" "POSE_SOURCES=$sources" YOKE_CACHE_MIB=0 \
        "$yoke" selftest || status=1
    for file in "$sources"/*.kernel; do
        local options=(--arch "$architectures" -I "$root/kernels/rfi_flagger")
        [[ $file != *.sub-groups.kernel ]] || options+=(--sub-groups)
        # The dialect's checks are no built-ins, and Arc has no float64.
        [[ $file == */selftest-* ]] || options+=(--no-spills)
        [[ $architectures != dg2 ]] || ! grep -qE '^#define .*double|^NOTE.*- 0\.5\)' "$file" || continue
        "$yoke" check "$file" "${options[@]}" >"$scratch/report" || { status=1; sed -n '/^#define/p; /^#line 1 "[^d]/q' "$file"; cat "$scratch/report"; }
        count=$((count + 1))
    done
    echo "$count kernels were compiled for $architectures."
    return "$status"
}

check_offline() {
    use_intel
    install_packages clang-16 rocm-device-libs libigc1 libigdfcl1 libigdgmm12
    unpack intel-opencl-icd
    export PATH=$drivers/intel-opencl-icd/usr/bin:$PATH
    export LD_LIBRARY_PATH=$drivers/intel-opencl-icd/usr/lib/x86_64-linux-gnu${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    local status=0
    "$build_dir/bin/yoke_unit_tests" '[pvc]' || status=1
    compile_offline 64 256 gfx90a || status=1
    compile_offline 32 256 gfx1030 || status=1
    compile_offline 16 1024 pvc || status=1
    compile_offline 8 1024 dg2 || status=1
    return "$status"
}

check_pocl() {
    if [[ ! -d $drivers/pocl$1 ]]; then
        command -v micromamba >/dev/null || { echo "PoCL $1 comes from conda-forge: install micromamba." >&2; return 1; }
        micromamba create --quiet --yes --prefix "$drivers/pocl$1" --channel conda-forge "pocl-cpu=$1"
    fi
    use_driver "$drivers/pocl$1/lib/libpocl.so.2"
    "$conformance"
}
check_pocl-7.1() { check_pocl 7.1; }
check_pocl-6.0() { check_pocl 6.0; }

check_rusticl() {
    install_packages libclc-15 libclang-cpp15 libllvmspirvlib15 libdrm-amdgpu1 libdrm-nouveau2 libdrm-radeon1 libelf1 libsensors5
    unpack mesa-opencl-icd
    use_driver "$drivers/mesa-opencl-icd/usr/lib/x86_64-linux-gnu/libRusticlOpenCL.so.1"
    RUSTICL_ENABLE=llvmpipe "$conformance"
}

check_network() {
    install_packages iproute2
    "$root/tests/mpi/two_hosts.sh" "$build_dir/bin/yoke_mpi_tests"
}

(($#)) || { sed -n '2,/^set/s/^# \?//p' "$0" >&2; exit 2; }
for name in "$@"; do
    declare -F "check_$name" >/dev/null || { echo "There is no check called '$name'." >&2; exit 2; }
done
for name in "$@"; do
    echo "== $name"
    ("check_$name")
done
