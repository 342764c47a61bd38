#!/usr/bin/env bash
# Runs the MPI tests on two hosts that only TCP joins. Each is a network namespace with a host name of its own. It needs root.
#
#     two_hosts.sh PATH_OF_yoke_mpi_tests
set -euo pipefail

# mpirun starts its daemon on the other host through this script, as it would through ssh.
if [[ $1 == --on ]]; then
    host=$2
    shift 2
    exec ip netns exec "$YOKE_TEST_HOSTS-${host##*.}" unshare --uts sh -c "hostname host${host##*.}; $*"
fi

tests=$(realpath "$1")
export YOKE_TEST_HOSTS=yoke-$$
scratch=$(mktemp -d)
trap 'ip netns delete "$YOKE_TEST_HOSTS-1"; ip netns delete "$YOKE_TEST_HOSTS-2"; rm -rf "$scratch"' EXIT

# This range is set aside for examples, and the namespaces have no other route.
network=192.0.2
for host in 1 2; do ip netns add "$YOKE_TEST_HOSTS-$host"; done
ip -n "$YOKE_TEST_HOSTS-1" link add wire type veth peer name wire netns "$YOKE_TEST_HOSTS-2"
for host in 1 2; do
    ip -n "$YOKE_TEST_HOSTS-$host" address add "$network.$host/24" dev wire
    for link in lo wire; do ip -n "$YOKE_TEST_HOSTS-$host" link set "$link" up; done
done

# PoCL's cache is not safe between processes, so each rank has one.
cat >"$scratch/rank" <<SCRIPT
#!/bin/sh
POCL_DEVICES="pthread pthread" POCL_CACHE_DIR=$scratch/pocl-\$OMPI_COMM_WORLD_RANK exec "$tests"
SCRIPT
chmod +x "$scratch/rank"

received() { ip netns exec "$YOKE_TEST_HOSTS-2" cat /sys/class/net/wire/statistics/rx_bytes; }
for ranks_each in 1 2; do
    before=$(received)
    "$0" --on "$network.1" mpirun --allow-run-as-root --timeout 300 --bind-to none \
        --host "$network.1:$ranks_each,$network.2:$ranks_each" --mca plm_rsh_agent "'$(realpath "$0") --on'" \
        --mca pml ob1 --mca btl self,tcp --mca btl_tcp_if_include wire --mca oob_tcp_if_include wire \
        --mca mpi_yield_when_idle 1 "$scratch/rank"
    echo "With $ranks_each rank(s) on each host, the second received $(($(received) - before)) bytes."
done
