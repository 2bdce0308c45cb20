create table ended_session (
  signature text primary key,
  expires_at bigint not null
);

insert into journal_version (version, oldest_reader) values (2, 1);
