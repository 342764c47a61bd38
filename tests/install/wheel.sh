#!/usr/bin/env bash
# Builds the wheel through a local git URL, repairs it, and uses each in a clean environment.
#
#     wheel.sh [PYTHON [FOLDER]]
#
# The repaired wheel is left in FOLDER. From Python 3.12 on it has the stable ABI.
set -euo pipefail
python=${1:-python3} kept=${2:+$(realpath "$2")}
source "$(dirname "$0")/scratch.sh"
export PIP_QUIET=1 PIP_DISABLE_PIP_VERSION_CHECK=1
unset PYTHONPATH

commit_working_tree
"$python" -m venv tools
tools/bin/pip install auditwheel patchelf
tools/bin/pip wheel --no-deps --wheel-dir plain "git+file://$work/yoke.git"
PATH=$work/tools/bin:$PATH auditwheel repair --wheel-dir repaired plain/*.whl
[[ -z $kept ]] || cp repaired/*.whl "$kept"

for wheel in plain repaired; do
    "$python" -m venv "with-$wheel"
    "with-$wheel/bin/pip" install "$wheel"/*.whl
    "with-$wheel/bin/yoke" selftest atomics
    "with-$wheel/bin/python" "$here/../../examples/first_statement.py"
done

package=$(echo with-repaired/lib/python*/site-packages/yoke)
! ldd "$package"/lib/* "$package/bin/yoke" | grep -E 'not found|lib(fmt|spdlog|sqlite3|xxhash|OpenCL)[.]so' ||
    fail "the repaired wheel needs libraries that it does not bring"
echo "The wheel works."
