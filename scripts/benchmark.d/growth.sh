# shellcheck shell=bash disable=SC2154  # the options and the rig come from scripts/benchmark
# How one node's time and memory grow with the job.

backlogs() {
  local first=1 count
  fresh_databases
  create_orders
  start_nodes 1
  strait_replicate
  # The first only warms the JVM.
  for count in $((rows / 2)) $((rows / 2)) $((rows * 5)); do
    drain strait insert_orders "$first" "$count"
    ((first == 1)) || echo "A backlog of $count inserts: $seconds s, peak memory $(peak_memory) MiB"
    first=$((first + count))
  done
  compare_data
  stop_nodes
}

each_table() { sql source <<<"select format('$1', 't' || n) from generate_series(1, 1000) n \\gexec"; }

many_tables() {
  fresh_databases
  each_table 'create table %I as select id, id::text as v from generate_series(1, 100) id'
  each_table 'alter table %I add primary key (id)'
  start_nodes 1
  stopwatch strait_replicate
  echo "1,000 tables of 100 rows: created and loaded in $seconds s"
  drain strait each_table 'update %I set v = v || id'
  echo "1,000 tables, each row updated: $seconds s, peak memory $(peak_memory) MiB"
  compare_data
  stop_nodes
}

idle_pipelines() {
  local n alone
  fresh_databases
  create_orders
  start_nodes 1
  strait_replicate
  drain strait insert_orders 1 "$rows"
  drain strait insert_orders $((rows + 1)) "$rows"
  alone=$seconds
  # In a database of their own, as each slot of the busy one's database would decode all its rows.
  sql source postgres <<<"create database quiet"
  sql target postgres <<<"create database quiet"
  for ((n = 1; n <= 50; n++)); do
    sql source quiet <<<"create table t$n (id int primary key)"
    strait replicate "idle$n" --tables "public.t$n" \
      --from "$(url source | sed s/shop/quiet/)" --to "$(url target | sed s/shop/quiet/)"
  done
  sleep 30
  stopwatch sleep 30
  echo "50 idle pipelines: $(calc "100 * $node_seconds / $seconds" 1)% of a core in the node, peak memory $(peak_memory) MiB"
  drain strait insert_orders $((2 * rows + 1)) "$rows"
  echo "A backlog of $rows inserts: $seconds s beside them, $alone s alone"
  stopwatch strait info all
  echo "strait info all, of 102 processes: $seconds s"
  compare_data
  stop_nodes
}

change_keyless() {
  sql source <<<"create index on readings (sensor)"
  sql source <<<"select format('update readings set value = value + 1 where sensor = %s', n * 7)
    from generate_series(1, 10000) n \\gexec"
}

keyless() {
  fresh_databases
  sql source <<<"create table readings as
    select n as sensor, n % 100 as value, md5(n::text) as note from generate_series(1, $rows) n"
  start_nodes 1
  strait_replicate
  drain strait change_keyless
  echo "10,000 one-row updates of a table of $rows rows, with no key or index on the target: $seconds s"
  stopwatch strait info all
  echo "strait info all, of 2 processes: $seconds s"
  compare_data
  stop_nodes
}

measure_growth() {
  echo
  backlogs
  many_tables
  keyless
  idle_pipelines
}
