#!/usr/bin/env bash
# Packages the build folder that is its argument, checks the packages' dependencies, and unpacks and uses them.
set -euo pipefail
build=$(realpath "$1")
source "$(dirname "$0")/scratch.sh"

package_names() {
    tr ',|' '\n' | awk 'NF { print $1 }'
}

# A package must depend on whichever other package holds each library that it links to.
check_dependencies() {
    local depends library owners
    depends=$(dpkg-deb --field "$1" Depends)
    echo "$1 depends on $depends"
    dpkg-deb --extract "$1" "$1.files"
    for library in $(find "$1.files" -type f \( -name '*.so*' -o -executable \) -exec objdump -p {} + |
                     awk '$1 == "NEEDED" && $2 !~ /^libyoke/ { print $2 }' | sort -u); do
        owners=$(dpkg-query --search "*/$library" | cut -d: -f1 |
                 xargs dpkg-query --show --showformat '${Package}, ${Provides}\n' | package_names)
        package_names <<<"$depends" | grep -Fx "$owners" >/dev/null || fail "$1 does not depend on $library's package"
    done
}

build_consumer() {
    cmake -S "$1" -B "$2" -G Ninja --log-level=NOTICE -DCMAKE_PREFIX_PATH="$work/root/usr"
    cmake --build "$2"
}

cpack --config "$build/CPackConfig.cmake" -B "$work"

check_dependencies yoke_*.deb
[[ ! $(dpkg-deb --field yoke_*.deb Depends) =~ mpi|cuda|nvidia|vulkan ]] || fail "yoke depends on something optional"
dpkg-deb --extract yoke_*.deb root
build_consumer "$here" consumer
consumer/first_kernel
root/usr/bin/yoke tune --builtin transpose --shape 1x100

if [[ -e $build/lib/libyoke-mpi.so ]]; then
    check_dependencies yoke-mpi_*.deb
    [[ $(dpkg-deb --field yoke-mpi_*.deb Depends) == *'yoke (= '* ]] || fail "yoke-mpi does not depend on yoke"
    dpkg-deb --extract yoke-mpi_*.deb root
    build_consumer "$here/mpi" mpi-consumer
    mpi-consumer/mpi_consumer
fi
echo "The Debian packages work."
