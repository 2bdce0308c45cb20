-- DDL commits by itself, so this runs again after a crash, and on several nodes at once: what is there already is passed over.
-- Text that may be empty may be null, since Oracle has no empty string.

create table cluster_identity (
  only_row number(1) primary key check (only_row = 1),
  id varchar2(255) not null,
  keyring clob not null,
  keyring_digest varchar2(64) not null,
  epoch number(19) not null,
  failovers number(19) default 0 not null
);

create table member (
  incarnation varchar2(255) primary key,
  address varchar2(1000) not null,
  api varchar2(1000) not null,
  version varchar2(255) not null,
  state varchar2(16) not null,
  drained number(1) not null,
  keyring_slot varchar2(255),
  seen_at number(19) not null
);

create table params (
  name varchar2(4000) not null,
  version number(10) not null,
  revision number(19) not null,
  body clob,
  sealed clob,
  connection_name varchar2(1000),
  primary key (name, version)
);

create table params_revision (
  only_row number(1) primary key check (only_row = 1),
  revision number(19) not null
);
insert into params_revision values (1, 0);

create table credential (
  alias varchar2(1000) primary key,
  sealed clob not null
);

create table report (
  line number(19) generated always as identity (order) primary key,
  subject varchar2(1000) not null,
  written_at number(19) not null,
  body clob
);
create index report_by_subject on report (subject, line);

create table discarded (
  line number(19) generated always as identity (order) primary key,
  subject varchar2(1000) not null,
  id varchar2(4000) not null,
  written_at number(19) not null,
  chars number(19) not null,
  body clob not null,
  unique (subject, id)
);
create index discarded_by_subject on discarded (subject, line);

create table discarded_total (
  subject varchar2(1000) primary key,
  records number(19) not null,
  chars number(19) not null
);

create table run (
  line number(19) generated always as identity (order) primary key,
  subject varchar2(1000) not null,
  id varchar2(4000) not null,
  parent varchar2(4000),
  step varchar2(4000),
  request clob,
  status varchar2(16) not null,
  started_at number(19) not null,
  ended_at number(19),
  inserted number(19) default 0 not null,
  updated number(19) default 0 not null,
  deleted number(19) default 0 not null,
  rejected number(19) default 0 not null,
  error clob,
  unique (subject, id)
);
create index run_by_subject on run (subject, line);

create table token (
  name varchar2(1000) primary key,
  role varchar2(255) not null,
  hash varchar2(255) not null,
  added_at number(19) not null,
  added_by varchar2(1000) not null
);

create table capture_state (
  capture varchar2(1000) not null,
  subject varchar2(4000) not null,
  csn number(19) not null,
  body clob,
  primary key (capture, subject, csn)
);

create table audit_log (
  line number(19) generated always as identity (order) primary key,
  written_at number(19) not null,
  kind varchar2(16) not null,
  who varchar2(4000),
  origin varchar2(4000),
  what clob,
  outcome clob
);
create index audit_by_kind on audit_log (kind, line);

-- These two have the columns that Pekko's JDBC plugin expects.
create table event_journal (
  ordering number(19) default 0 not null,
  persistence_id varchar2(1000) not null,
  sequence_number number(19) not null,
  deleted number(1) default 0 not null,
  writer varchar2(255) not null,
  write_timestamp number(19),
  adapter_manifest varchar2(255),
  event_ser_id number(10) not null,
  event_ser_manifest varchar2(255),
  meta_ser_id number(10),
  meta_ser_manifest varchar2(255),
  meta_payload blob,
  event_payload blob not null,
  primary key (persistence_id, sequence_number)
);

create table snapshot (
  persistence_id varchar2(1000) not null,
  sequence_number number(19) not null,
  created number(19) not null,
  snapshot_ser_id number(10) not null,
  snapshot_ser_manifest varchar2(255),
  snapshot_payload blob not null,
  meta_ser_id number(10),
  meta_ser_manifest varchar2(255),
  meta_payload blob,
  primary key (persistence_id, sequence_number)
);

create procedure require_membership as
  listed number;
begin
  select count(*) into listed from member
  where 'strait journal ' || incarnation = sys_context('USERENV', 'CLIENT_IDENTIFIER') and state = 'MEMBER';
  if listed = 0 then
    raise_application_error(-20001, 'this node has been evicted from the cluster');
  end if;
end;
/

-- The key alone would let a stale writer in below a purge, and a live one in above a restore.
-- A row trigger may not read its own table during a batch of inserts, so the rows are judged afterwards.
create trigger guard_events for insert on event_journal
compound trigger
  type numbers is table of number index by varchar2(1000);
  lowest numbers;
  highest numbers;

  after each row is
  begin
    if not lowest.exists(:new.persistence_id) then
      lowest(:new.persistence_id) := :new.sequence_number;
    end if;
    highest(:new.persistence_id) := :new.sequence_number;
  end after each row;

  after statement is
    actor varchar2(1000);
    first_new number;
    last_before number;
    last_stored number;
  begin
    require_membership;
    actor := lowest.first;
    while actor is not null loop
      first_new := lowest(actor);
      select max(sequence_number) into last_before from event_journal
      where persistence_id = actor and sequence_number < first_new;
      select max(sequence_number) into last_stored from event_journal where persistence_id = actor;
      if nvl(last_before, 0) <> first_new - 1 or last_stored <> highest(actor) then
        raise_application_error(-20002, 'the event does not follow the last one');
      end if;
      actor := lowest.next(actor);
    end loop;
  end after statement;
end guard_events;
/

create trigger guard_snapshots before insert on snapshot for each row
declare
  last_stored number;
begin
  require_membership;
  select max(sequence_number) into last_stored from event_journal where persistence_id = :new.persistence_id;
  if :new.sequence_number > nvl(last_stored, 0) then
    raise_application_error(-20003, 'the snapshot is ahead of its events');
  end if;
end;
/

insert into journal_version (version, oldest_reader) values (1, 1);
