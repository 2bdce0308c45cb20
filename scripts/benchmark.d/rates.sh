# shellcheck shell=bash disable=SC2154  # the options and the rig come from scripts/benchmark
# Row changes a second and lag, for one replicator in one round; and the medians of all rounds.

create_orders() {
  sql source <<<"create table orders (id bigint primary key, customer text, email text, remark text,
    total numeric(12,2), items int, placed timestamp, changed timestamp)"
}

# in_thousands STATEMENT FIRST COUNT: a transaction for each thousand ids, from :a to :b.
in_thousands() {
  local first statement
  for ((first = $2; first < $2 + $3; first += 1000)); do
    statement=${1//:a/$first}
    echo "${statement//:b/$((first + 999))};"
  done | sql source
}

insert_orders() {
  in_thousands "insert into orders select id, 'customer ' || id, id || '@shop.example',
    md5(id::text) || substr(md5(id || 'x'), 15), id % 99991 / 100.0, id % 500, moment, moment
    from generate_series(:a, :b) id, lateral (select to_timestamp(1.7e9 + id * 1.001)::timestamp) t (moment)" "$@"
}

update_orders() {
  in_thousands "update orders set total = total + 1, items = items + 1,
    changed = changed + interval '1 hour' where id between :a and :b" "$@"
}

small_transactions() { PGOPTIONS='-c synchronous_commit=off' pgbench -n -M prepared -c 4 -t $(($1 / 4)); }

# From a row's insert on the source to its insert on the target, once the first seconds have passed.
lag_p99() {
  sql target <<<"alter table pgbench_history add arrived timestamptz;
    alter table pgbench_history alter arrived set default clock_timestamp()"
  pgbench -n -M prepared -c 4 -R 500 -T 15
  mark
  await_mark
  sql target <<<"select round(percentile_cont(0.99) within group (order by extract(epoch from arrived - sent) * 1000)::numeric, 1)
    from pgbench_history where arrived > now() - interval '10 s';
    alter table pgbench_history drop arrived"
}

pipe_table() {
  sql source <<<"copy $1 to stdout (format binary)" |
    "$bin/psql" -Xq -v ON_ERROR_STOP=1 -p "${port_of[target]}" shop -c "copy $1 from stdin (format binary)" \
      -c "alter table $1 add primary key ($2)"
}

pipe_replicate() {
  local other
  "$bin/pg_dump" -p "${port_of[source]}" --section pre-data shop | sql target >/dev/null
  pipe_table orders id &
  other=$!
  pipe_table pgbench_accounts aid
  pipe_table pgbench_branches bid
  pipe_table pgbench_tellers tid
  wait "$other"
}

record_rate() {
  echo "$1 $2 $(calc "$3 / $seconds / 1000" 0) $node_seconds $machine_seconds" | tee -a "$scratch/figures" |
    awk '{ printf "  %-8s %-7s %5dk/s, CPU %5.1f s in nodes, %5.1f s in all\n", $1, $2, $3, $4, $5 }'
}

measure_rates() {
  local part=$1 replicator=strait lag
  fresh_databases
  pgbench -i -q -s $((rows / 100000))
  sql source <<<"alter table pgbench_history add id bigserial primary key, add sent timestamptz default clock_timestamp()"
  create_orders
  insert_orders 1 "$rows"
  sql source <<<"vacuum analyze; checkpoint"
  case $part in
    builtin | pipe) replicator=$part ;;
    single) start_nodes 1 ;;
    cluster) start_nodes 3 ;;
  esac
  stopwatch "${replicator}_replicate"
  record_rate "$part" load $((2 * rows))
  if [[ $part == pipe ]]; then
    [[ $(digests source) == "$(digests target)" ]] || fail "source and target differ."
    return
  fi
  drain "$replicator" insert_orders $((rows + 1)) "$rows"
  record_rate "$part" insert "$rows"
  drain "$replicator" update_orders 1 "$rows"
  record_rate "$part" update "$rows"
  drain "$replicator" small_transactions $((rows / 10))
  record_rate "$part" small $((4 * rows / 10))
  lag=$(lag_p99)
  compare_data
  echo "$part lag $lag $(peak_memory)" >>"$scratch/figures"
  printf '  %-8s lag p99 %s ms, peak memory %s MiB, data equal\n' "$part" "$lag" "$(peak_memory)"
  "${replicator}_close"
}

# median PART WORKLOAD COLUMN; empty if that part was not run.
median() {
  awk -v part="$1" -v workload="$2" -v column="$3" '$1 == part && $2 == workload { print $column }' "$scratch/figures" |
    sort -g | awk '{ all[NR] = $1 } END { if (NR) print (all[int((NR + 1) / 2)] + all[int(NR / 2) + 1]) / 2 }'
}

print_rates() {
  [[ -s $scratch/figures ]] || return 0
  local part workload rate builtin
  printf '\nMedians of %d\n%-8s %-7s %9s %15s %13s %12s\n' "$rounds" '' '' 'changes/s' 'times built-in' 'CPU in nodes' 'CPU in all'
  for part in builtin single cluster pipe files; do
    for workload in load insert update small; do
      rate=$(median "$part" "$workload" 3) builtin=$(median builtin "$workload" 3)
      [[ -n $rate ]] || continue
      printf '%-8s %-7s %8.0fk %15s %11.1f s %10.1f s\n' "$part" "$workload" "$rate" \
        "${builtin:+$(calc "$rate / $builtin")}" "$(median "$part" "$workload" 4)" "$(median "$part" "$workload" 5)"
    done
    [[ -n $(median "$part" lag 3) ]] || continue
    printf '%-8s lag p99 %s ms, peak memory %s MiB\n' "$part" "$(median "$part" lag 3)" "$(median "$part" lag 4)"
  done
}
