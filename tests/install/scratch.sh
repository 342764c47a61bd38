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

# Makes the repository yoke.git, whose one commit is the checkout as it stands.
commit_working_tree() {
    git init --quiet --bare --initial-branch=main yoke.git
    local git=(git --git-dir="$work/yoke.git" -C "$here/../.." --work-tree=. -c user.name=Yoke -c user.email=yoke@localhost)
    "${git[@]}" add --all
    "${git[@]}" commit --quiet --no-gpg-sign --no-verify --message=Snapshot
}
