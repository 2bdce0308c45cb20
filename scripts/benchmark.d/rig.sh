# shellcheck shell=bash disable=SC2154  # root comes from scripts/benchmark
# The benchmark's servers and nodes, and how it reads clocks and compares tables.

node_pids=() servers=() maria_servers=()
declare -A port_of

fail() { echo "scripts/benchmark: $*" >&2; exit 1; }
now() { echo "${EPOCHREALTIME/./}"; }
calc() { awk "BEGIN { printf \"%.${2:-2}f\", $1 }"; }

free_port() {
  local port
  while port=$((10000 + RANDOM % 20000)); [[ " ${port_of[*]} " == *" $port "* ]] ||
    (exec 3<>"/dev/tcp/127.0.0.1/$port") 2>/dev/null; do :; done
  port_of[$1]=$port
}

open_rig() {
  "$root/strait" --version >/dev/null
  bin=$("$root/scripts/postgres" bin)
  scratch=$(mktemp -d)
  chmod 755 "$scratch"
  PGPASSWORD=$(od -An -N12 -tx1 /dev/urandom | tr -d ' ')
  export STRAIT_PG_BIN=$bin STRAIT_SECRET=$PGPASSWORD PGPASSWORD PGHOST=127.0.0.1 PGUSER=strait
  trap close_rig EXIT
  trap 'exit 130' INT TERM
  local server
  for server in source target journal; do
    free_port "$server"
    "$root/scripts/postgres" create "$scratch/$server" "${port_of[$server]}"
    printf '%s\n' 'shared_buffers = 1GB' 'max_wal_size = 8GB' 'wal_retrieve_retry_interval = 200ms' \
      >>"$scratch/$server/postgresql.conf"
    servers+=("$server")
    "$root/scripts/postgres" start "$scratch/$server"
  done
  echo "$("$bin/postgres" --version), $(nproc) cores ($(uname -m)), $("$root/strait" --version)"
}

close_rig() {
  stop_nodes
  close_maria
  local server
  for server in "${servers[@]}"; do "$root/scripts/postgres" stop "$scratch/$server"; done
  rm -rf "$scratch"
}

# sql SERVER [DATABASE]: runs standard input.
sql() { "$bin/psql" -XqAt -v ON_ERROR_STOP=1 -p "${port_of[$1]}" "${2:-shop}"; }
url() { echo "jdbc:postgresql://127.0.0.1:${port_of[$1]}/shop?user=strait&password=$PGPASSWORD"; }
pgbench() { "$bin/pgbench" -p "${port_of[source]}" "$@" shop &>"$scratch/pgbench.log" || fail "pgbench: $(tail -n 1 "$scratch/pgbench.log")"; }
strait() { "$root/strait" "$@" >"$scratch/strait.log" 2>&1 || fail "strait $1: $(cat "$scratch/strait.log")"; }

# await SERVER CONDITION: polls inside the server, which costs next to nothing.
await() {
  sql "$1" <<<"set statement_timeout = '20min';
    do \$\$ begin while not ($2) loop commit; perform pg_sleep(0.01); end loop; end \$\$"
}

fresh_databases() {
  local server
  sql source postgres <<<"select pg_terminate_backend(active_pid, 5000) from pg_replication_slots;
    select pg_drop_replication_slot(slot_name) from pg_replication_slots" >/dev/null
  for server in "${servers[@]}"; do
    sql "$server" postgres <<<"set client_min_messages = error;
      drop database if exists shop with (force); create database shop"
  done
  sql source <<<"create table marker (id bigint primary key)"
}

mark() {
  marker=$(now)
  sql source <<<"insert into marker values ($marker)"
}
await_mark() { await target "exists (select from marker where id = $marker)"; }

start_nodes() {
  local n journal=()
  (($1 == 1)) || journal=(--journal "$(url journal)")
  STRAIT_URL=
  for ((n = 1; n <= $1; n++)); do
    free_port "api$n"
    free_port "cluster$n"
    rm -rf "$scratch/node$n"
    JAVA_OPTS="-Xmx512m ${NODE_OPTS:-}" "$root/strait" node --home "$scratch/node$n" "${journal[@]}" \
      --port "${port_of[api$n]}" --cluster-port "${port_of[cluster$n]}" &>"$scratch/node$n.log" &
    node_pids+=($!)
    export STRAIT_URL+="${STRAIT_URL:+,}http://127.0.0.1:${port_of[api$n]}"
  done
  for ((n = 1; n <= $1; n++)); do
    until grep -qs ' is up' "$scratch/node$n.log"; do
      kill -0 "${node_pids[n - 1]}" || fail "a node did not start: $(cat "$scratch/node$n.log")"
      sleep 0.2
    done
  done
  strait info cluster
}

stop_nodes() {
  ((${#node_pids[@]})) || return 0
  { kill -9 "${node_pids[@]}" && wait "${node_pids[@]}"; } 2>/dev/null || true
  node_pids=()
}

# In seconds: what the nodes have used, and what the whole machine has.
node_cpu() {
  local pid ticks=0 fields
  for pid in "${node_pids[@]}"; do
    read -ra fields <"/proc/$pid/stat"
    ticks=$((ticks + fields[13] + fields[14]))
  done
  calc "$ticks / $(getconf CLK_TCK)"
}
machine_cpu() { awk -v hz="$(getconf CLK_TCK)" 'NR == 1 { print ($2 + $3 + $4 + $7 + $8) / hz }' /proc/stat; }

# The largest resident size that any node has had, in MiB.
peak_memory() {
  local pid
  for pid in "${node_pids[@]}"; do grep VmHWM "/proc/$pid/status"; done |
    awk '$2 > most { most = $2 } END { print int(most / 1024) }'
}

# stopwatch COMMAND...: sets seconds, node_seconds and machine_seconds.
stopwatch() {
  local node machine began
  node=$(node_cpu) machine=$(machine_cpu) began=$(now)
  "$@"
  seconds=$(calc "($(now) - $began) / 1e6" 3)
  # shellcheck disable=SC2034  # the callers read them
  node_seconds=$(calc "$(node_cpu) - $node") machine_seconds=$(calc "$(machine_cpu) - $machine")
}

digests() {
  sql "$1" <<'SQL'
select format('select %L, count(*), sum(hashtextextended(t::text, 0)) from %s t', relname, oid::regclass)
from pg_class where relkind = 'r' and relnamespace = 'public'::regnamespace order by relname \gexec
SQL
}

compare_data() {
  mark
  await_mark
  local expected
  expected=$(digests source)
  [[ -n $expected && $expected == "$(digests target)" ]] || fail "source and target differ."
}

# What each replicator is told: replicate, pause, resume and close.
builtin_replicate() {
  "$bin/pg_dump" -p "${port_of[source]}" --schema-only shop | sql target >/dev/null
  sql source <<<"create publication bench for all tables"
  sql target <<<"set client_min_messages = error; create subscription bench
    connection 'host=127.0.0.1 port=${port_of[source]} user=strait password=$PGPASSWORD dbname=shop'
    publication bench" 2>/dev/null ||
    fail "the subscription could not be made."
  await target "not exists (select from pg_subscription_rel where srsubstate not in ('r', 's'))"
}
builtin_pause() { sql target <<<"alter subscription bench disable"; }
builtin_resume() { sql target <<<"alter subscription bench enable"; }
builtin_close() { sql target <<<"set client_min_messages = error; drop subscription bench"; }

strait_replicate() { strait replicate bench --from "$(url source)" --to "$(url target)" --tables 'public.*'; }
strait_pause() { strait stop 'bench_*'; }
strait_resume() { strait start 'bench_*'; }
strait_close() { stop_nodes; }

# drain REPLICATOR COMMAND...: the command writes a backlog, which is timed from when the slot is read.
drain() {
  local replicator=$1 resuming slot="select from pg_replication_slots where active and slot_name like '%bench%'"
  shift
  "${replicator}_pause"
  await source "not exists ($slot)"
  "$@"
  mark
  sql source <<<"vacuum analyze; checkpoint"
  sql target <<<"vacuum analyze; checkpoint"
  "${replicator}_resume" &
  resuming=$!
  await source "exists ($slot)"
  stopwatch await_mark
  wait "$resuming"
}
