# shellcheck shell=bash disable=SC2154  # the options and the rig come from scripts/benchmark
# The journal's size on disk, minute by minute, under a steady load.

journal_size() {
  if (($1 == 1)); then
    du -cm "$scratch"/node1/journal.db* | awk 'END { print $1 }'
  else
    sql journal <<<"select pg_database_size(current_database()) >> 20"
  fi
}

# measure_journal NODES
measure_journal() {
  local minute sizes=()
  fresh_databases
  pgbench -i -q
  start_nodes "$1"
  strait_replicate
  for ((minute = 1; minute <= 10; minute++)); do
    pgbench -n -M prepared -R 200 -T 60
    sizes+=("$(journal_size "$1")")
  done
  compare_data
  echo "The journal of $1 node(s) after each minute at 200 transactions a second, in MiB: ${sizes[*]}"
  stop_nodes
}
