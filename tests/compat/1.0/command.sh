#!/usr/bin/env bash
# A script written against release 1.0, which uses every subcommand, flag and environment variable. It is never edited.
#
#     command.sh YOKE_COMMAND
set -euo pipefail
yoke=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "line $LINENO failed" >&2' ERR
cd "$scratch"
export YOKE_TUNE_DB=$scratch/tuning.db YOKE_CACHE_DIR=$scratch/cache

# Runs a command, which must succeed and print the text.
prints() {
    "${@:2}" >printed 2>&1 && grep -qF -- "$1" printed || { cat printed >&2; echo "wanted: $1" >&2; return 1; }
}

prints "yoke " "$yoke" --version
prints tune "$yoke" --help
prints --budget "$yoke" tune --help
prints opencl "$yoke" devices
prints '"backend"' "$yoke" devices --json
prints launch "$yoke" bench --small launch
prints '"zero"' "$yoke" bench --small --json zero

echo 'KERNEL void twice(GLOBAL float* out, GLOBAL const float* in) { out[get_global_id(0)] = 2 * in[get_global_id(0)]; }' >twice.kernel
cat >twice.json <<'JSON'
{"ConfigurationSpace": {
   "TuningParameters": [{"Name": "GROUP", "Type": "int", "Values": "[2, 4, 8]", "Default": 4}],
   "Conditions": [{"Parameters": ["GROUP"], "Expression": "GROUP < 8"}]},
 "KernelSpecification": {
   "Language": "Yoke", "KernelName": "twice", "KernelFile": "twice.kernel",
   "GlobalSize": {"X": "16"}, "LocalSize": {"X": "GROUP"},
   "Arguments": [
     {"Name": "out", "Type": "float", "MemoryType": "Vector", "AccessType": "WriteOnly", "Size": 16},
     {"Name": "in", "Type": "float", "MemoryType": "Vector", "AccessType": "ReadOnly", "Size": 16,
      "FillType": "Generator", "DataSource": "i + 1"}],
   "ReferenceArguments": [{"Name": "doubled", "TargetName": "out", "FillType": "Generator", "DataSource": "2 * i + 2"}]}}
JSON
[[ $("$yoke" tune twice.json --count) == 2 ]]
prints "1 of 2" "$yoke" tune twice.json --budget 1 --seed 3 --time-limit 60 --flush-cache
prints "2 of 2" "$yoke" tune twice.json --seconds 600 --afresh --output results.json --report report.html
grep -q '"invalidity"' results.json
grep -q '<html' report.html

prints GROUP= "$yoke" db list
prints '"yoke-tuning"' "$yoke" db export
"$yoke" db export winners.jsonl >/dev/null
"$yoke" db forget twice >/dev/null
"$yoke" db import winners.jsonl >/dev/null
prints GROUP= "$yoke" db list

prints Saved "$yoke" tune --builtin transpose --budget 1 --shape 5x7 --dtype int16 --output turned.npy
prints "7 x 5 int16" "$yoke" tune --builtin transpose --budget 1 --input turned.npy
prints yoke.fill "$yoke" tune --builtin all --budget 1 --shape 8x8
for builtin in reduce_rows reduce masked_sum percentile5 elementwise fill; do
    prints Rate "$yoke" tune --builtin $builtin --budget 1 --shape 8x8
done

with() { prints "$1" env "${@:2}" "$yoke" tune twice.json; }
with "(opencl)" YOKE_BACKEND=OpenCL YOKE_DEVICE=0 YOKE_OPENCL_SVM=coarse YOKE_BACKEND_PATH="$scratch"
with "(opencl)" YOKE_BACKEND= YOKE_DEVICE=opencl:0 YOKE_OPENCL_SVM=fine
with "[debug]" YOKE_LOG=debug YOKE_CACHE_MIB=0 YOKE_STAGING_THREADS=2
with Best YOKE_CHECK=1 YOKE_POOL=off YOKE_TRACE="$scratch/trace.json"
grep -q twice trace.json
for mode in on-miss never afresh; do
    with Best YOKE_TUNE=$mode YOKE_CHECK=0 YOKE_POOL=on YOKE_LOG=off YOKE_CACHE_MIB=64
done
with Best -u YOKE_CACHE_DIR -u YOKE_TUNE_DB XDG_CACHE_HOME="$scratch/xdg" XDG_DATA_HOME="$scratch/xdg"
[[ -f xdg/yoke/tuning.db ]]
compgen -G 'xdg/yoke/*.yoke-program' >/dev/null
