# shellcheck shell=bash disable=SC2154  # the options and the rig come from scripts/benchmark
# Row changes a second from MariaDB to MariaDB: by its own replication, and by one node.

# maria SERVER [DATABASE]: runs standard input.
maria() { "$root/scripts/mariadb" sql "$scratch/maria-$1" --batch --skip-column-names "${2:-shop}"; }
maria_url() { echo "jdbc:mariadb://127.0.0.1:${port_of[maria-$1]}/shop?user=strait&password=$MYSQL_PWD"; }

# compound SERVER STATEMENTS
compound() { maria "$1" <<<$'delimiter //\n'"begin not atomic $2; end"; }

# maria_await SERVER CONDITION: polls inside the server, for 20 minutes at most.
maria_await() {
  compound "$1" "declare tries int default 0; while not ($2) do
    if tries > 120000 then signal sqlstate '45000' set message_text = 'waited too long'; end if;
    set tries = tries + 1; do sleep(0.01); end while"
}

# The target logs nothing, since a replica does not log what it applies. Its commits are durable.
open_maria() {
  local server
  export MYSQL_PWD=$PGPASSWORD
  for server in source target; do
    free_port "maria-$server"
    "$root/scripts/mariadb" create "$scratch/maria-$server" "${port_of[maria-$server]}"
    printf '%s\n' 'innodb_buffer_pool_size = 1G' 'innodb_log_file_size = 1G' >>"$scratch/maria-$server/my.cnf"
    maria_servers+=("maria-$server")
  done
  echo 'innodb_flush_log_at_trx_commit = 0' >>"$scratch/maria-source/my.cnf"
  echo 'skip_log_bin' >>"$scratch/maria-target/my.cnf"
  for server in "${maria_servers[@]}"; do "$root/scripts/mariadb" start "$scratch/$server"; done
  echo "MariaDB $(maria source mysql <<<'select version()')"
}

close_maria() {
  local server
  for server in "${maria_servers[@]}"; do
    "$root/scripts/mariadb" stop "$scratch/$server"
    rm -rf "${scratch:?}/$server"
  done
  maria_servers=()
}

# maria_in_thousands STATEMENT FIRST COUNT: a transaction for each thousand ids, from a to a + 999.
maria_in_thousands() {
  compound source "declare a bigint default $2; while a < $2 + $3 do $1; set a = a + 1000; end while"
}

maria_insert() {
  maria_in_thousands "insert into orders select id, concat('customer ', id), concat(id, '@shop.example'),
    concat(md5(id), substr(md5(-id), 15)), id % 99991 / 100, id % 500, from_unixtime(1.7e9 + id * 1.001),
    from_unixtime(1.7e9 + id * 1.001) from (select cast(a + seq as signed) id from seq_0_to_999) ids" "$@"
}

maria_update() {
  maria_in_thousands "update orders set total = total + 1, items = items + 1,
    changed = changed + interval 1 hour where id between a and a + 999" "$@"
}

# As pgbench's: three updates and an insert.
maria_small() {
  compound source "declare account, delta int; for n in 1..$1 do
    set account = 1 + floor(rand() * $rows), delta = 1 + floor(rand() * 5000); start transaction;
    update accounts set balance = balance + delta where id = account;
    update tellers set balance = balance + delta where id = 1 + n % 100;
    update branches set balance = balance + delta where id = 1 + n % 10;
    insert into history values (n, account, delta, now(6)); commit; end for"
}

maria_create_tables() {
  maria source mysql <<<'create database shop'
  maria target mysql <<<'create database shop'
  maria source <<SQL
create table marker (id bigint primary key);
create table orders (id bigint primary key, customer varchar(40), email varchar(60), remark varchar(100),
  total decimal(12,2), items int, placed datetime(6), changed datetime(6));
create table accounts (id int primary key, balance bigint, filler char(84));
create table tellers like accounts;
create table branches like accounts;
create table history (id bigint primary key, account int, delta int, made datetime(6));
insert into accounts select seq, 0, '' from seq_1_to_$rows;
insert into tellers select seq, 0, '' from seq_1_to_100;
insert into branches select seq, 0, '' from seq_1_to_10;
SQL
  maria_insert 1 "$rows"
}

m_own_replicate() {
  command -v mariadb-dump >/dev/null || fail "mariadb-dump is missing (Debian: apt install mariadb-client)."
  maria target <<<"change master to master_host = '127.0.0.1', master_port = ${port_of[maria-source]},
    master_user = 'strait', master_password = '$MYSQL_PWD'"
  mariadb-dump --defaults-file="$scratch/maria-source/my.cnf" --single-transaction --master-data --gtid shop |
    maria target
  m_own_resume
}
m_own_pause() { maria target <<<'stop slave'; }
m_own_resume() { maria target <<<'start slave'; }

m_strait_replicate() { strait replicate bench --from "$(maria_url source)" --to "$(maria_url target)" --tables 'shop.*'; }
m_strait_pause() { strait_pause; }
m_strait_resume() { strait_resume; }

# maria_drain REPLICATOR COMMAND...: the command writes a backlog, which is timed from when the log is read.
maria_drain() {
  local replicator=$1 resuming marker
  local reader="exists (select 1 from information_schema.processlist where command = 'Binlog Dump')"
  shift
  "${replicator}_pause"
  "$@"
  marker=$(now)
  maria source <<<"insert into marker values ($marker)"
  # The server notices that a reader has gone when it next sends to it.
  maria_await source "not $reader"
  "${replicator}_resume" &
  resuming=$!
  maria_await source "$reader"
  stopwatch maria_await target "exists (select 1 from marker where id = $marker)"
  wait "$resuming"
}

# CHECKSUM TABLE would also tell apart tables that differ only in their ROW_FORMAT.
maria_digests() {
  maria source <<'SQL' | maria "$1"
select concat('select count(*), sum(crc32(json_array(', group_concat(column_name order by ordinal_position),
  '))) from ', table_name, ';')
from information_schema.columns where table_schema = 'shop' group by table_name order by table_name
SQL
}

measure_mariadb() {
  local replicator expected
  for replicator in m_own m_strait; do
    open_maria
    maria_create_tables
    [[ $replicator == m_own ]] || start_nodes 1
    stopwatch "${replicator}_replicate"
    record_rate "$replicator" load $((2 * rows))
    maria_drain "$replicator" maria_insert $((rows + 1)) "$rows"
    record_rate "$replicator" insert "$rows"
    maria_drain "$replicator" maria_update 1 "$rows"
    record_rate "$replicator" update "$rows"
    maria_drain "$replicator" maria_small $((rows / 10))
    record_rate "$replicator" small $((4 * rows / 10))
    expected=$(maria_digests source)
    [[ -n $expected && $expected != *NULL* && $expected == "$(maria_digests target)" ]] || fail "source and target differ."
    stop_nodes
    close_maria
  done
}

print_mariadb_rates() {
  local workload own rate
  printf '\nMariaDB to MariaDB, medians of %d\n%-7s %12s %9s %10s\n' "$rounds" '' "MariaDB's own" Strait 'times own'
  for workload in load insert update small; do
    own=$(median m_own "$workload" 3) rate=$(median m_strait "$workload" 3)
    printf '%-7s %10.0fk/s %6.0fk/s %10s\n' "$workload" "$own" "$rate" "$(calc "$rate / $own")"
  done
}
