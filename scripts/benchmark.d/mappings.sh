# shellcheck shell=bash disable=SC2154  # the options and the rig come from scripts/benchmark
# A mapping across databases beside COPY pipes, and what one changed row costs a mapping that
# follows, in a small target and in a large one.

readonly SHIFTED='select id + 100 as id, name, created from objects'

add_mapping() {
  printf '%s\n' "MAPPING $1" 'USERIDALIAS map_dw' "${@:2}" >"$scratch/$1.prm"
  strait <<<"import params '$scratch/$1.prm'"$'\n'"add mapping $1"
}

# copy_pipe FORMAT
copy_pipe() {
  sql source <<<"copy ($SHIFTED) to stdout (format $1)" |
    "$bin/psql" -Xq -p "${port_of[target]}" -c "copy objects from stdin (format $1)" shop
}

# append_with PART COMMAND...
append_with() {
  sql target <<<"truncate objects; checkpoint"
  stopwatch "${@:2}"
  [[ $(sql target <<<"select count(*) from objects") == "$rows" ]] || fail "$1 did not append each row once."
  record_rate "$1" append "$rows"
}

# follow_one SIZE: the median time from the commit of one staged row until the target has it. The
# server changes the rows and reads the clock, so that no client's start-up is in the figure.
follow_one() {
  local size=$1 millis
  sql target <<SQL
create table staged$size as select n as id, n % 100 as seller, 0 as v from generate_series(1, $size) n;
alter table staged$size add primary key (id);
create table dim$size (id int primary key, v int, name text);
analyze staged$size;
SQL
  add_mapping "dim$size" 'FOLLOW bench_rep' "TARGET public.dim$size" \
    "QUERY select c.id, c.v, s.name from staged$size c left join seller s on s.id = c.seller;"
  strait <<<"start dim$size"$'\n'"wait dim$size"
  millis=$(sql target <<SQL
vacuum analyze;
set statement_timeout = '5min';
create temporary table took (millis float);
do \$\$ declare began timestamptz; begin
  for n in 1..100 loop
    update staged$size set v = n where id = n * 97;
    commit;
    began := clock_timestamp();
    while not exists (select from dim$size where id = n * 97 and v = n) loop perform pg_sleep(0.001); end loop;
    insert into took values (1000 * extract(epoch from clock_timestamp() - began));
  end loop;
end \$\$;
select percentile_disc(0.5) within group (order by millis) from took
SQL
  )
  strait stop "dim$size"
  echo "follow $size $millis" >>"$scratch/figures"
}

measure_mappings() {
  fresh_databases
  start_nodes 1
  strait_replicate
  strait <<<"add connection map_src, url '$(url source)'"$'\n'"add connection map_dw, url '$(url target)'"
  sql target <<<"create table seller as select n as id, 'Seller ' || n as name from generate_series(0, 99) n;
    alter table seller add primary key (id); analyze seller"
  follow_one 10000
  follow_one "$rows"
  strait <<<$'stop bench_*\ndelete bench_*'

  sql target <<<"create table objects (id int, name text, created timestamp)"
  sql source <<<"create table objects as select n as id, 'OBJ_' || n as name,
    timestamp '2020-01-01' + n * interval '1 s' as created from generate_series(1, $rows) n; vacuum analyze objects"
  add_mapping shifted 'SOURCEALIAS map_src' 'TARGET public.objects' 'STRATEGY APPEND' "QUERY $SHIFTED;"
  append_with text copy_pipe text
  append_with binary copy_pipe binary
  append_with mapping strait run shifted
  strait --json view runs shifted, last 1
  [[ $(<"$scratch/strait.log") =~ \"millis\":\ ?([0-9]+) ]] || fail "the run is not in the history."
  echo "history append $(calc "$rows / ${BASH_REMATCH[1]}" 0)" >>"$scratch/figures"
  stop_nodes
}

print_mapping_figures() {
  local format copy mapping history
  mapping=$(median mapping append 3) history=$(median history append 3)
  printf '\nAcross databases: a mapping %.0fk rows/s, and %.0fk without the start of the CLI\n' "$mapping" "$history"
  for format in text binary; do
    copy=$(median "$format" append 3)
    printf '  beside a %s COPY pipe at %.0fk: %s times, and %s\n' \
      "$format" "$copy" "$(calc "$mapping / $copy")" "$(calc "$history / $copy")"
  done
  printf 'One changed row: %.1f ms in a target of 10000, %.1f ms in one of %d\n' \
    "$(median follow 10000 3)" "$(median follow "$rows" 3)" "$rows"
}
