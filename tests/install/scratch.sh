# Shared by the scripts beside it: moves to a temporary folder, `work`, which also holds the caches and the store.

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export YOKE_CACHE_DIR=$work/cache YOKE_TUNE_DB=$work/tuning.db POCL_CACHE_DIR=$work/pocl
unset YOKE_BACKEND_PATH

fail() {
    echo "$*" >&2
    exit 1
}
