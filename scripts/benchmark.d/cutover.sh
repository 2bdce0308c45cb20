# shellcheck shell=bash disable=SC2154  # the options and the rig come from scripts/benchmark
# How long an application is down at a cutover that was prepared, at two sizes of data.

measure_cutover() {
  local size
  for size in "$rows" $((10 * rows)); do
    fresh_databases
    sql source <<SQL
create table customer (id serial primary key, name text not null unique);
create table purchase (id bigserial primary key, customer int not null,
  amount numeric(9, 2) not null check (amount > 0), changed timestamptz not null default now());
insert into customer (name) select 'customer ' || n from generate_series(1, 10000) n;
insert into purchase (customer, amount) select 1 + n % 10000, 1 + n % 500 from generate_series(1, $size) n;
alter table purchase add foreign key (customer) references customer on delete cascade;
create index on purchase (customer);
create view spending as select customer, sum(amount) from purchase group by 1;
create function touch() returns trigger language plpgsql as 'begin new.changed = now(); return new; end';
create trigger touch before update on purchase for each row execute function touch();
vacuum analyze; checkpoint
SQL
    start_nodes 1
    strait_replicate
    stopwatch strait cutover bench, prepare
    local preparing=$seconds
    echo "update purchase set amount = amount + 1 where id = (select 1 + (random() * ($size - 1))::int);
      insert into purchase (customer, amount) values (1, 1)" >"$scratch/application.sql"
    pgbench -n -c 2 -R 500 -T 10 -f "$scratch/application.sql"
    stopwatch cut_over_and_write
    printf '  %-8s %d rows: PREPARE %6.2f s, down for %5.2f s\n' cutover "$size" "$preparing" "$seconds"
    stop_nodes
    sql target <<<"delete from purchase where id = (select max(id) from purchase)"
    [[ $(digests source) == "$(digests target)" ]] || fail "source and target differ."
  done
}

cut_over_and_write() {
  strait cutover bench
  sql target <<<"insert into purchase (customer, amount) values (1, 1)"
}
