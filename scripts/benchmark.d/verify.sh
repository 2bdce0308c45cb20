# shellcheck shell=bash disable=SC2154  # the options and the rig come from scripts/benchmark
# The time that VERIFY takes over equal rows, beside the time that loading them took.

measure_verify() {
  fresh_databases
  create_orders
  insert_orders 1 "$rows"
  sql source <<<"vacuum analyze; checkpoint"
  start_nodes 1
  stopwatch strait_replicate
  record_verify load
  # Straight after the load, so the target has yet to set its hint bits.
  stopwatch strait verify bench_rep
  grep -q "orders: $rows rows, equal" "$scratch/strait.log" || fail "VERIFY: $(cat "$scratch/strait.log")"
  record_verify verify
  stop_nodes
}

record_verify() {
  printf '  %-8s %d rows in %5.2f s, CPU %5.1f s in nodes, %5.1f s in all\n' \
    "$1" "$rows" "$seconds" "$node_seconds" "$machine_seconds"
}
