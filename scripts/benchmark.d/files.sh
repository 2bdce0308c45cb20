# shellcheck shell=bash disable=SC2154  # the options and the rig come from scripts/benchmark
# Row changes a second into delimited files, from one node. A backlog is timed from when the slot is
# read until WAIT returns.

files_replicate() {
  mkdir -p "$scratch/dirprm"
  printf '%s\n' 'EXTRACT bench_ext' 'USERIDALIAS bench_src' 'EXTTRAIL dirdat/bench' 'TABLE public.*;' \
    >"$scratch/dirprm/bench_ext.prm"
  printf '%s\n' 'REPLICAT bench_rep' 'TARGETDB LIBFILE libggjava.so SET property=dirprm/bench.props' \
    'MAP public.*, TARGET lake.*;' >"$scratch/dirprm/bench_rep.prm"
  printf '%s\n' 'gg.handlerlist=out' 'gg.handler.out.type=filewriter' 'gg.handler.out.format=delimitedtext' \
    "gg.handler.out.pathMappingTemplate=$scratch/files/\${tableName}" >"$scratch/dirprm/bench.props"
  strait <<COMMANDS
add connection bench_src, url '$(url source)'
import params '$scratch/dirprm'
add extract bench_ext, tranlog, begin now
add exttrail dirdat/bench, extract bench_ext
add replicat bench_rep, exttrail dirdat/bench
start bench_*
COMMANDS
}

# drain_to_files WORKLOAD OPERATION COMMAND...: the command writes a backlog of as many changes as rows.
drain_to_files() {
  local workload=$1 operation=$2 starting slot="select from pg_replication_slots where active and slot_name like '%bench%'"
  shift 2
  strait stop 'bench_*'
  await source "not exists ($slot)"
  "$@"
  sql source <<<"vacuum analyze; checkpoint"
  strait start bench_rep
  strait start bench_ext &
  starting=$!
  await source "exists ($slot)"
  stopwatch strait wait bench_rep, timeout 1200
  wait "$starting"
  [[ $(cat "$scratch"/files/orders/* | grep -c "^$operation") == "$rows" ]] ||
    fail "the files do not hold each $workload once."
  record_rate files "$workload" "$rows"
}

measure_files() {
  fresh_databases
  create_orders
  start_nodes 1
  files_replicate
  drain_to_files insert I insert_orders 1 "$rows"
  drain_to_files update U update_orders 1 "$rows"
  stop_nodes
  rm -rf "$scratch/files"
}
