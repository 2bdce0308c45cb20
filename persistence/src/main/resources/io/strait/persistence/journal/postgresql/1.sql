create table cluster_identity (
  only_row integer primary key check (only_row = 1),
  id text not null,
  keyring text not null,
  keyring_digest text not null,
  epoch bigint not null,
  failovers bigint not null default 0
);

create table member (
  incarnation text primary key,
  address text not null,
  api text not null,
  version text not null,
  state text not null,
  drained boolean not null,
  keyring_slot text,
  seen_at bigint not null
);

create table params (
  name text not null,
  version integer not null,
  revision bigint not null,
  body text not null,
  sealed text,
  connection_name text,
  primary key (name, version)
);

create table params_revision (
  only_row integer primary key check (only_row = 1),
  revision bigint not null
);
insert into params_revision values (1, 0);

create table credential (
  alias text primary key,
  sealed text not null
);

create table report (
  line bigint generated always as identity primary key,
  subject text not null,
  written_at bigint not null,
  body text not null
);
create index report_by_subject on report (subject, line);

create table discarded (
  line bigint generated always as identity primary key,
  subject text not null,
  id text not null,
  written_at bigint not null,
  chars bigint not null,
  body text not null,
  unique (subject, id)
);
create index discarded_by_subject on discarded (subject, line);

create table discarded_total (
  subject text primary key,
  records bigint not null,
  chars bigint not null
);

create table run (
  line bigint generated always as identity primary key,
  subject text not null,
  id text not null,
  parent text,
  step text,
  request text not null,
  status text not null,
  started_at bigint not null,
  ended_at bigint,
  inserted bigint not null default 0,
  updated bigint not null default 0,
  deleted bigint not null default 0,
  rejected bigint not null default 0,
  error text,
  unique (subject, id)
);
create index run_by_subject on run (subject, line);

create table token (
  name text primary key,
  role text not null,
  hash text not null,
  added_at bigint not null,
  added_by text not null
);

create table capture_state (
  capture text not null,
  subject text not null,
  csn bigint not null,
  body text not null,
  primary key (capture, subject, csn)
);

create table audit_log (
  line bigint generated always as identity primary key,
  written_at bigint not null,
  kind text not null,
  who text not null,
  origin text not null,
  what text not null,
  outcome text not null
);
create index audit_by_kind on audit_log (kind, line);

-- These two have the columns that Pekko's JDBC plugin expects.
create table event_journal (
  ordering bigint not null default 0,
  persistence_id text not null,
  sequence_number bigint not null,
  deleted boolean not null default false,
  writer text not null,
  write_timestamp bigint,
  adapter_manifest text,
  event_ser_id integer not null,
  event_ser_manifest text not null,
  meta_ser_id integer,
  meta_ser_manifest text,
  meta_payload bytea,
  event_payload bytea not null,
  primary key (persistence_id, sequence_number)
);

create table snapshot (
  persistence_id text not null,
  sequence_number bigint not null,
  created bigint not null,
  snapshot_ser_id integer not null,
  snapshot_ser_manifest text not null,
  snapshot_payload bytea not null,
  meta_ser_id integer,
  meta_ser_manifest text,
  meta_payload bytea,
  primary key (persistence_id, sequence_number)
);

-- Trail events arrive compressed.
alter table event_journal alter event_payload set storage external;

-- The key alone would let a stale writer in below a purge, and a live one in above a restore.
-- Plans are cached, and one made while the table was small would scan it for ever.
create function guard_journal() returns trigger language plpgsql
set enable_seqscan = off set search_path = strait, pg_catalog as $$
declare
  last bigint := coalesce(
    (select max(sequence_number) from event_journal where persistence_id = new.persistence_id), 0);
begin
  if not exists (select from member
                 where incarnation = split_part(current_setting('application_name'), ' ', 3)
                   and state = 'MEMBER') then
    raise 'this node has been evicted from the cluster';
  elsif tg_table_name = 'snapshot' and new.sequence_number > last then
    raise 'the snapshot is ahead of its events';
  elsif tg_table_name = 'event_journal' and new.sequence_number <> last + 1 then
    raise 'the event does not follow the last one';
  end if;
  return new;
end $$;

create trigger guard before insert on event_journal for each row execute function guard_journal();
create trigger guard before insert on snapshot for each row execute function guard_journal();

insert into journal_version (version, oldest_reader) values (1, 1);
