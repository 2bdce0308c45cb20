create table ended_session (
  signature varchar2(255) primary key,
  expires_at number(19) not null
);

insert into journal_version (version, oldest_reader) values (2, 1);
