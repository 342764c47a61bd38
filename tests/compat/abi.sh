#!/usr/bin/env bash
# Checks that a binary built against a release either keeps running with this library, or is refused by the loader.
#
#     abi.sh LIBRARY RELEASE_COMMIT RELEASE_SONAME RELEASE_PROGRAM
#
# While the soname is the release's, no public type may change, and the release's program must link and run. Once it
# is another, the inline namespace must be too, so that no symbol is found by mistake in a process that has both.
set -euo pipefail
library=$(realpath "$1") commit=$2 soname=$3 program=$(realpath "$4")
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

if ! command -v abidiff >/dev/null || ! git -C "$root" archive "$commit" include | tar x; then
    echo "Skipped: this needs libabigail, and the commit $commit in git's history."
    exit 77
fi

# libabigail compares the types that exported functions reach, so each of the release's types gets a function.
{
    echo '#include <yoke/yoke.hpp>'
    echo 'using namespace yoke; using namespace yoke::detail;'
    sed -nE '/^template/{n;d}; s/^(class|struct) (YOKE_API )?(\w+)[^;]*\{$/extern "C" void reach_\3(\3*) {}/p' \
        $(sed -nE 's|^#include <(.*)>|include/\1|p' include/yoke/yoke.hpp)
} >types.cpp
describe_types() {
    g++ -std=c++20 types.cpp -I"$1" -shared -fPIC -g -femit-class-debug-always -o "$2"
}

g++ -std=c++20 -Iinclude -c "$program" -o released.o
if [[ $(objdump -p "$library" | awk '$1 == "SONAME" {print $2}') == "$soname" ]]; then
    describe_types include released.so
    describe_types "$root/include" current.so
    if ! abidiff --leaf-changes-only released.so current.so; then
        echo "These public types have changed: raise the soname and the inline namespace." >&2
        exit 1
    fi
    g++ released.o "$library" -Wl,-rpath,"$(dirname "$library")" -o released
    ./released "$scratch"
else
    nm --undefined-only --just-symbols released.o | grep 4yoke | sort >needed
    if nm --dynamic --defined-only --just-symbols "$library" | sort | comm -12 - needed | grep .; then
        echo "The soname has changed, but these symbols have not: raise the inline namespace too." >&2
        exit 1
    fi
fi
